import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from loomle_core.package import (
    BOOL,
    BYTE,
    DOUBLE,
    FLOAT,
    GUID,
    INT,
    INT64,
    NAME,
    OBJECT,
    PIN_TYPE,
    SOFT_OBJECT,
    STR,
    TEXT,
    VECTOR,
    VECTOR2D,
    BasicContext,
    Guid,
    Import,
    InstancedStruct,
    InvalidValue,
    MapValue,
    MapValueType,
    Opaque,
    PackageError,
    PinType,
    Properties,
    SetValue,
    SoftPath,
    StructMember,
    Tag,
    Text,
    array,
    deep_copy,
    enum,
    export_text,
    get_path,
    import_text,
    map_of,
    optional,
    parse_pin_type,
    parse_tree,
    pin_type_text,
    reset_path,
    set_of,
    set_path,
    struct,
    typed_value,
)

BRUSH = struct("/Script/Game.Brush")
INSTANCED = struct("/Script/CoreUObject.InstancedStruct")
TILING = enum("/Script/Game.ETiling")
TEXTURE = Import("T", Import("/Game/T", None, "/Script/CoreUObject", "Package"), "/Script/Engine", "Texture2D")
MODULE = Import("/Script/Game", None, "/Script/CoreUObject", "Package")
BRUSH_STRUCT = Import("Brush", MODULE, "/Script/CoreUObject", "ScriptStruct")
WIDGET = [
    StructMember("bOverride_Width", BOOL),
    StructMember("Brush", BRUSH),
    StructMember("Points", array(VECTOR2D)),
    StructMember("Scores", map_of(STR, INT)),
    StructMember("Corners", INT, size=4),
    StructMember("Width", FLOAT),
]
seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)


class Game(BasicContext):
    def members(self, struct):
        brush = [
            StructMember("ImageSize", VECTOR2D),
            StructMember("Tiling", TILING),
            StructMember("Image", OBJECT, "Texture2D"),
            StructMember("Hit Count_3_0123456789ABCDEF0123456789ABCDEF", INT),
        ]
        return brush if struct == BRUSH else None

    def enum_entries(self, enum):
        return {"ETiling::NoTile": "", "ETiling::Both": "Tile Both Ways"} if enum == TILING else None

    def resolve(self, path, class_path, object_class):
        found = {TEXTURE.path: TEXTURE, BRUSH_STRUCT.path: BRUSH_STRUCT}.get(path)
        if found and not found.class_path.endswith(object_class):
            raise PackageError("invalid_value", f"{path} is not a {object_class}.")
        return found

    def text_namespace(self):
        return "[ABC]"


def size(x, y):
    return Properties.binary(VECTOR2D, float(x), float(y))


@pytest.mark.parametrize(
    ("value", "kind", "text"),
    [
        (True, BOOL, "True"),
        (2.5, DOUBLE, "2.500000"),
        (0.10000000149011612, FLOAT, "0.100000"),
        (1e-9, DOUBLE, "0.000000001"),
        (2.718281828, DOUBLE, "2.718281828"),
        ('a "b"', STR, 'a "b"'),
        (['a "b"\n', ""], array(STR), r'("a \"b\"\n","")'),
        ("ETiling::Both", TILING, "Both"),
        (TEXTURE, OBJECT, "/Script/Engine.Texture2D'/Game/T.T'"),
        ([TEXTURE, None], array(OBJECT), "(\"/Script/Engine.Texture2D'/Game/T.T'\",None)"),
        (SoftPath("/Game/L", "L", "Level.Door"), SOFT_OBJECT, "/Game/L.L:Level.Door"),
        (MapValue([("a", 1), ("b", 2)]), map_of(NAME, INT), '(("a", 1),("b", 2))'),
        (SetValue([3]), set_of(INT), "(3)"),
        ([], array(INT), "()"),
        (None, optional(INT), "()"),
        (4, optional(INT), "(4)"),
        (Text(history=11, table="/Game/S.S", key="k"), TEXT, 'LOCTABLE("/Game/S.S", "k")'),
        (Properties.of(ImageSize=(VECTOR2D, size(1, 2))), BRUSH, "(ImageSize=(X=1.000000,Y=2.000000))"),
        (InstancedStruct(), INSTANCED, "None"),
        (
            InstancedStruct(BRUSH_STRUCT, Properties.of(Tiling=(TILING, "ETiling::Both"))),
            INSTANCED,
            "/Script/Game.Brush(Tiling=Both)",
        ),
        (
            PinType("name", container=PinType.MAP, value_type=MapValueType("int")),
            PIN_TYPE,
            '(PinCategory="name",PinValueType=(TerminalCategory="int"),ContainerType=Map)',
        ),
    ],
)
def test_a_value_and_its_text(value, kind, text):
    assert export_text(value, kind) == text
    assert import_text(text, kind, Game()) == value


@pytest.mark.parametrize(
    ("tree", "kind", "text"),
    [
        (" ( x = 1 , Y = -2e1 , ) ", VECTOR2D, "(X=1.000000,Y=-20.000000)"),
        ({"y": 2, "X": "1.5f"}, VECTOR2D, "(X=1.500000,Y=2.000000)"),
        (
            {"Tiling": "tile both ways", "ImageSize": "(X=1,Y=1)"},
            BRUSH,
            "(ImageSize=(X=1.000000,Y=1.000000),Tiling=Both)",
        ),
        ({"hit count": 3.0}, BRUSH, '("Hit Count_3_0123456789ABCDEF0123456789ABCDEF"=3)'),
        ("(Texture2D'\"/Game/T.T\"',/Game/T)", array(OBJECT), export_text([TEXTURE, TEXTURE])),
        ({"a": 1}, map_of(STR, INT), '(("a", 1))'),
        (["A.B"], struct("/Script/GameplayTags.GameplayTagContainer"), '(GameplayTags=((TagName="A.B")))'),
        ("A.B", struct("/Script/GameplayTags.GameplayTag"), '(TagName="A.B")'),
        ("9223372036854775807", INT64, "9223372036854775807"),
        ('LOCGEN_FORMAT_NAMED(INVTEXT("{a}"),"a",5)', TEXT, 'LOCGEN_FORMAT_NAMED(INVTEXT("{a}"), "a", 5)'),
    ],
)
def test_other_spellings(tree, kind, text):
    assert export_text(typed_value(tree, kind, Game()), kind) == text


@pytest.mark.parametrize(
    ("tree", "kind", "said"),
    [
        ("(X=1,Y=2) x", VECTOR2D, "the end of the value at character 11"),
        ("(X=1,Y=2", VECTOR2D, "the text ends"),
        ("(X=1,X=2)", VECTOR2D, "not given already"),
        ("(X=1,x=2)", VECTOR2D, "given twice"),
        ("(X=1)", VECTOR, "also give Y, Z"),
        ("(X=1,Y=2,Q=3)", VECTOR2D, "Q is not a known member of Vector2D. Known: X, Y"),
        ([1, 2, 3], VECTOR2D, "the members of Vector2D"),
        ("(A=1)", struct("/Script/Game.Other"), "A is not a known member"),
        ("(ImageSize=(X=1,Y=wide))", BRUSH, "ImageSize.Y: expected a finite number, not 'wide'"),
        ("(Tiling=Twice)", BRUSH, "Known: NoTile, Tile Both Ways"),
        ("(Image=/Script/Game.Brush)", BRUSH, "Image: /Script/Game.Brush is not a Texture2D"),
        ("/Game/Gone.Gone", OBJECT, "is not known"),
        ("Crate", SOFT_OBJECT, "an object path"),
        ("A", enum("/Script/Game.EOther"), "known to have"),
        ("256", BYTE, "from 0 to 255"),
        ("1.5", INT, "an integer"),
        ("12 apples", INT, "an integer"),
        ("١٢", INT, "an integer"),
        (True, INT, "an integer"),
        (2**53 + 1, INT64, "in quotes"),
        ("nan", DOUBLE, "finite"),
        ("1e39", FLOAT, "finite 32-bit"),
        ("maybe", BOOL, "true or false"),
        (5, STR, "in quotes"),
        ("a\0", NAME, "NUL"),
        ("123", GUID, "32 hex"),
        ('("a","A")', set_of(NAME), "given twice"),
        ("(1,,2)", array(INT), "a value at character 4"),
        ('("a)', array(STR), "a closing quote"),
        ('NSLOCTEXT("a")', TEXT, "NSLOCTEXT"),
        ("(" * 100_000, array(INT), "more than 64 levels"),
        ("(PinCategory=int,ContainerType=Map)", PIN_TYPE, "PinValueType"),
        ("(PinCategory=int,ContainerType=Bag)", PIN_TYPE, "Array, Set, Map"),
    ],
    ids=lambda value: str(value)[:24].replace("\0", ""),
)
def test_refusals_say_where_and_what(tree, kind, said):
    with pytest.raises(InvalidValue) as raised:
        typed_value(tree, kind, Game())
    assert said in str(raised.value)


def test_the_base_supplies_types_and_unnamed_members():
    base = Properties.of(ImageSize=(VECTOR2D, size(1, 2)), Tiling=(TILING, "ETiling::Both"))
    untouched = deep_copy(base)
    value = import_text("(ImageSize=(Y=5))", BRUSH, base=base)
    assert export_text(value) == "(ImageSize=(X=1.000000,Y=5.000000),Tiling=Both)"
    assert base == untouched


def test_opaque_bytes_are_named_and_kept_but_never_replaced():
    blob = Opaque(b"abc")
    assert export_text(blob, BRUSH).startswith("<opaque: 3 bytes")
    assert import_text(export_text(blob, BRUSH), BRUSH, Game(), blob) == blob
    with pytest.raises(InvalidValue, match="opaque"):
        import_text("(Tiling=Both)", BRUSH, Game(), blob)


def test_plain_text_becomes_localizable_and_keeps_a_key_of_its_own():
    first = import_text("Play", TEXT, Game(), Text.localized("Text Block", "UMG", "Default"))
    assert (first.history, first.namespace, first.source, len(first.key)) == (0, "[ABC]", "Play", 32)
    assert import_text("Quit", TEXT, Game(), first) == Text.localized("Quit", "[ABC]", first.key)
    assert import_text("Quit", TEXT, Game(), Text.literal("Play")) == Text.literal("Quit")


def test_a_whole_set_removes_the_inherited_elements_that_it_lacks():
    assert typed_value([2, 3], set_of(INT), inherited=SetValue([1, 2])) == SetValue([2, 3], [1])


def test_pin_types_take_the_long_form_and_bare_names():
    long = "(PinCategory=int,PinSubCategoryMemberReference=(),PinValueType=(),ContainerType=Array,bIsConst=False)"
    assert pin_type_text(parse_pin_type(long)) == '(PinCategory="int",ContainerType=Array)'
    with pytest.raises(InvalidValue, match="category"):
        parse_pin_type("()")


def test_set_path_makes_tags_in_declared_order_and_sets_the_override_switch():
    stored = Properties()
    assert set_path(stored, "width", 3, Game(), WIDGET)
    assert set_path(stored, "Brush.Tiling", "Both", Game(), WIDGET)
    assert set_path(stored, ["Corners", 2], 7, Game(), WIDGET)
    assert set_path(stored, 'Scores["a.b"]', 1, Game(), WIDGET)
    assert not set_path(stored, "Brush.Tiling", "Both", Game(), WIDGET)
    expected = '(bOverride_Width=True,Brush=(Tiling=Both),Scores=(("a.b", 1)),Corners[2]=7,Width=3.000000)'
    assert export_text(stored) == expected
    assert get_path(stored, "Corners[2]") == (7, INT)
    assert get_path(stored, 'Scores["A.B"]') == (1, INT)
    assert get_path(stored, "Brush.ImageSize.X") is None


def test_inherited_values_complete_a_struct_and_need_no_tag():
    inherited = Properties.of(Brush=(BRUSH, Properties.of(ImageSize=(VECTOR2D, size(32, 32)))))
    stored = Properties()
    with pytest.raises(InvalidValue, match="also give Y"):
        set_path(stored, "Brush.ImageSize.X", 64, Game(), WIDGET)
    assert not stored
    set_path(stored, "Brush.ImageSize.X", 64, Game(), WIDGET, inherited)
    assert get_path(stored, "Brush.ImageSize").value == size(64, 32)
    assert get_path(inherited, "Brush.ImageSize").value == size(32, 32)
    with pytest.raises(InvalidValue, match="stored whole"):
        reset_path(stored, "Brush.ImageSize.X")
    assert reset_path(stored, "Brush.ImageSize.X", inherited)
    assert not stored


def test_array_elements_by_index():
    stored = Properties([Tag("Points", array(VECTOR2D), [size(0, 0), size(1, 1)])])
    set_path(stored, "Points[1].Y", 9)
    assert stored["Points"] == [size(0, 0), size(1, 9)]
    with pytest.raises(InvalidValue, match="an index below 2"):
        set_path(stored, "Points[2].Y", 9)
    with pytest.raises(InvalidValue, match="has a default"):
        reset_path(stored, "Points[0]")
    with pytest.raises(InvalidValue, match="a path"):
        get_path(stored, "Points..X")


def test_reset_drops_the_structs_that_it_empties():
    stored = Properties.of(Brush=(BRUSH, Properties.of(Tiling=(TILING, "ETiling::Both"))), Width=(FLOAT, 1.0))
    assert reset_path(stored, "brush.tiling")
    assert not reset_path(stored, "Brush.Tiling")
    assert [tag.name for tag in stored] == ["Width"]


strings = st.text(st.characters(exclude_characters="\0"), max_size=12)
SCALARS = {
    BOOL: st.booleans(),
    INT64: st.integers(-(2**63), 2**63 - 1),
    DOUBLE: st.floats(allow_nan=False, allow_infinity=False),
    FLOAT: st.floats(allow_nan=False, allow_infinity=False, width=32),
    STR: strings,
    GUID: st.binary(min_size=16, max_size=16).map(Guid),
    TEXT: st.builds(Text.literal, strings) | st.builds(Text.localized, strings, strings, strings),
    TILING: st.sampled_from(["ETiling::Both", "ETiling::NoTile"]),
    OBJECT: st.sampled_from([None, TEXTURE]),
}


@seeded
@given(st.data(), st.sampled_from(list(SCALARS)))
def test_any_value_parses_back_alone_and_in_containers(data, kind):
    values = data.draw(st.lists(SCALARS[kind], min_size=1, max_size=4))
    for value, holder in (
        (values[0], kind),
        (values, array(kind)),
        (MapValue(list(enumerate(values))), map_of(INT, kind)),
    ):
        assert import_text(export_text(value, holder), holder, Game()) == value


fragments = st.sampled_from([*"()=,\"'\\ 1X", "Y", "Tiling", "None", "INVTEXT", "/Game/T", "PinCategory", "[1]"])
trees = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.lists(fragments, max_size=12).map("".join),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(fragments, inner, max_size=3),
    max_leaves=5,
)


@seeded
@given(trees)
def test_any_input_gives_a_value_or_a_refusal(tree):
    tags = struct("/Script/GameplayTags.GameplayTagContainer")
    for kind in (*SCALARS, BRUSH, PIN_TYPE, INSTANCED, tags, map_of(NAME, BRUSH), set_of(TEXT), optional(VECTOR2D)):
        try:
            value = typed_value(tree, kind, Game())
        except InvalidValue as error:
            assert error.message
        else:
            assert parse_tree(export_text([value], array(kind)))
