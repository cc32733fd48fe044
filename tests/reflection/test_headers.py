"""What a header's text becomes in the reflection model."""

from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from loomle_core.reflection.flags import CLASS, CPF, FUNC
from loomle_core.reflection.headers.definitions import DefinitionBuilder, symbol_of
from loomle_core.reflection.headers.parser import parse_header
from loomle_core.reflection.headers.source import HeaderSource
from loomle_core.reflection.types import Type

DOOR = """#pragma once
#include "Door.generated.h"
#define BRACE { \\
    UCLASS()

UENUM(BlueprintType)
enum class EState : uint8 { Shut UMETA(DisplayName = "Shut, tight"), Open = 1 << 2, Ajar,
    Any = Open | 1'6 UMETA(Hidden), };
UENUM()
namespace ESide { enum Type : int { Left = -1, Right UMETA(DisplayName="R") }; }
UENUM()
enum ELock { LOCK_None, LOCK_Key = SOME_CONSTANT, LOCK_Code };

DECLARE_DYNAMIC_MULTICAST_DELEGATE_TwoParams(FOnMoved, class ADoor*, Door, const TArray<FVector>&, Path);
DECLARE_DYNAMIC_MULTICAST_SPARSE_DELEGATE_OneParam(FOnKnock, ADoor, OnKnock, int32, Times);

USTRUCT()
struct GAME_API FHinge { GENERATED_BODY() UPROPERTY() float Angle; UPROPERTY() FName Tag; };

USTRUCT()
struct FSwingTask : public FStateTreeTaskCommonBase { GENERATED_BODY() using FInstanceDataType = FHinge; };

UINTERFACE(MinimalAPI) class UUsable : public UInterface { GENERATED_BODY() };
class UE_DEPRECATED(5.1, "Old") GAME_API IUsable
{
    GENERATED_BODY()
public:
    UFUNCTION(BlueprintNativeEvent, BlueprintCallable) bool CanUse() const;
};

/**
 * Eine Tür.
 */
UCLASS(Abstract, Blueprintable, config=Game, HideCategories=(Input, "Collision"), HideCategories=LOD)
class GAME_API ADoor final : public AActor, public IUsable, public TSharedFromThis<ADoor>
{
    GENERATED_BODY()
    UPROPERTY(VisibleAnywhere) int32 Secret;
public:
    ADoor();
    DECLARE_DYNAMIC_DELEGATE_RetVal_OneParam(bool, FFilter, UPARAM(ref) FHinge&, Hinge);
    struct FPlain { private: UPROPERTY() int32 Ignored; };
    void Inline() { if (Text == TEXT("} // UPROPERTY()") || Letter == '}') {} }

    // How wide.
    UPROPERTY(EditDefaultsOnly, BlueprintReadOnly, ReplicatedUsing=OnRep_Width, Category="Door|Size",
        meta=(clampmin=-1.5, ExposeOnSpawn))
    float Width = 2 * 45.f; // trailing
    UPROPERTY(BlueprintAssignable) FOnKnock OnKnock;
    UPROPERTY() int32 Old_DEPRECATED;
#if WITH_EDITORONLY_DATA
    UPROPERTY() FString Note;
#else
    UPROPERTY() FString Cooked;
#endif
#if 0
    UPROPERTY() it's broken {
#endif
    // UPROPERTY() int32 Commented;
    UPROPERTY() int32 Slots[4];

protected:
    UFUNCTION(BlueprintCallable, meta=(AdvancedDisplay="2", HidePin="Context", Speed="3.0"))
    virtual UPARAM(DisplayName="Done") bool Swing(const FVector& To, UPARAM(ref) FHinge& Hinge, int32& Turns,
        UObject* Context, float Speed, const FString& Why = TEXT("a, b")) const PURE_VIRTUAL(Swing, return false;);
    UFUNCTION(Server, Reliable, WithValidation) void Slam(void);
    UFUNCTION(BlueprintImplementableEvent) void Opened();
    UE_DEPRECATED(5.2, "No.") UFUNCTION(BlueprintCallable, BlueprintPure=false)
    GAME_API FORCEINLINE int32 Count() const { return 1; }
    UFUNCTION(BlueprintPure) static MY_INLINE ADoor* Nearest(TArray<int32> Among = {});
};
"""


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8", release=(5, 6)):
        module = tmp_path / "Source/Folder"
        module.mkdir(parents=True, exist_ok=True)
        (module / "Game.Build.cs").touch()
        (module / "Door.h").write_bytes(text.encode(encoding))
        inputs = SimpleNamespace(root=tmp_path, cache_dir=tmp_path / "cache", release=release, engine_root=None)
        inputs.plugin_roots = list
        source = HeaderSource(inputs)
        source.refresh()
        return source

    return load


@pytest.fixture
def door(load):
    source = load(DOOR)
    assert not source.gaps()
    return lambda name="Door": source.get(f"/Script/Game.{name}")


@pytest.fixture
def thing(load):
    def thing(members):
        source = load(f"{DOOR}\nUCLASS() class UThing : public UObject {{ GENERATED_BODY() {members} }};")
        assert not source.gaps()
        return source.get("/script/game.thing")

    return thing


def named(members):
    return {member.name: member for member in members}


def test_a_class(door):
    cls = door()
    assert (cls.kind, cls.parent, cls.interfaces, cls.config) == ("class", "Actor", ("/Script/Game.Usable",), "Game")
    assert cls.flags == CLASS.Abstract | CLASS.Config | CLASS.Native | CLASS.RequiredAPI
    assert (cls.meta["ToolTip"], cls.meta["HideCategories"]) == ("Eine Tür.", "Input Collision LOD")
    assert cls.meta["IsBlueprintBase"] == "true"
    assert str(cls.origin) == "header Source/Folder/Door.h:34"
    assert cls.complete


def test_properties(door):
    properties = named(door().properties)
    assert list(properties) == ["Secret", "Width", "OnKnock", "Old", "Note", "Slots"]
    width = properties["Width"]
    editable = CPF.Edit | CPF.DisableEditOnInstance | CPF.BlueprintVisible | CPF.BlueprintReadOnly
    assert width.flags == editable | CPF.Net | CPF.RepNotify | CPF.ExposeOnSpawn | CPF.NativeAccessSpecifierPublic
    assert width.meta == {"Category": "Door|Size", "ClampMin": "-1.5", "ExposeOnSpawn": "", "ToolTip": "How wide."}
    assert width.rep_notify == "OnRep_Width"
    assert properties["Secret"].flags == CPF.Edit | CPF.EditConst | CPF.NativeAccessSpecifierPrivate
    assert properties["OnKnock"].meta == {}
    assert properties["Old"].is_deprecated
    assert [name for name, each in properties.items() if each.flags & CPF.EditorOnly] == ["Note"]
    assert properties["Slots"].size == 4


def test_functions(door):
    functions = named(door().functions)
    callable, pure = FUNC.BlueprintCallable | FUNC.Native, FUNC.BlueprintPure
    assert {name: each.flags ^ FUNC.Protected for name, each in functions.items()} == {
        "Swing": callable | pure | FUNC.Const | FUNC.HasOutParms,
        "Slam": FUNC.Native | FUNC.Event | FUNC.Net | FUNC.NetServer | FUNC.NetReliable | FUNC.NetValidate,
        "Opened": FUNC.Event | FUNC.BlueprintEvent,
        "Count": callable | FUNC.Const | FUNC.Final,
        "Nearest": callable | pure | FUNC.Static | FUNC.Final,
    }
    parameters = functions["Swing"].parameters
    assert [(p.name, p.direction, p.default, p.is_reference, p.hidden, p.advanced) for p in parameters] == [
        ("To", "in", None, True, False, False),
        ("Hinge", "inout", None, True, False, False),
        ("Turns", "out", None, False, False, True),
        ("Context", "in", None, False, True, True),
        ("Speed", "in", "3.0", False, False, True),
        ("Why", "in", "a, b", False, False, True),
        ("ReturnValue", "return", None, False, False, False),
    ]
    assert parameters[-1].meta == {"DisplayName": "Done"}
    assert functions["Slam"].parameters == ()


def test_enums(door):
    def entries(name):
        return door(name).scoped, [(each.name, each.value, each.label, each.hidden) for each in door(name).entries]

    state = [("Shut", 0, "Shut, tight", False), ("Open", 4, "", False), ("Ajar", 5, "", False), ("Any", 20, "", True)]
    assert entries("EState") == (True, state)
    assert entries("ESide") == (True, [("Left", -1, "", False), ("Right", 0, "R", False)])
    assert not door("ELock").scoped
    assert [entry.value for entry in door("ELock").entries] == [0, None, None]


def test_delegates(door):
    def signature(name):
        return [(each.name, each.type.kind, each.direction) for each in door(name).functions[0].parameters]

    assert signature("OnMoved__DelegateSignature") == [("Door", "object", "in"), ("Path", "array", "in")]
    assert signature("OnKnock__DelegateSignature") == [("Times", "int", "in")]
    assert signature("Door:Filter__DelegateSignature") == [
        ("Hinge", "struct", "inout"),
        ("ReturnValue", "bool", "return"),
    ]


def test_an_interface_and_a_state_tree_node(door):
    usable = door("Usable")
    assert (usable.kind, usable.parent) == ("interface", "Interface")
    assert [(each.name, each.is_event, each.is_pure) for each in usable.functions] == [("CanUse", True, False)]
    assert door("SwingTask").parent == "StateTreeTaskCommonBase"
    assert door("SwingTask").meta["InstanceDataType"] == "/Script/Game.Hinge"


@pytest.mark.parametrize(
    ("declaration", "type", "default"),
    [
        ("uint8 X : 1 = true", Type("bool"), "True"),
        ("uint32 X:1 {false}", Type("bool"), "False"),
        ("uint8 X = 0x10", Type("byte"), "16"),
        ("int32 X = INDEX_NONE", Type("int"), "-1"),
        ("int32 X = 7 / 2", Type("int"), "3"),
        ("int32 X = Compute()", Type("int"), None),
        ("double X{-.5}", Type("double"), "-0.500000"),
        ('FName X = FName(TEXT("Head"))', Type("name"), "Head"),
        ('FText X = INVTEXT("Say \\"hi\\"")', Type("text"), 'INVTEXT("Say \\"hi\\"")'),
        ("const class ADoor* X = nullptr", Type("object", "/Script/Game.Door"), "None"),
        ("TObjectPtr<UClass> X", Type("class", "/Script/CoreUObject.Object"), "None"),
        ("TSubclassOf<class APawn> X = APawn::StaticClass()", Type("class", "Pawn", wrapper=True), None),
        ("TSoftClassPtr<APawn> X", Type("softclass", "Pawn"), "None"),
        ("TScriptInterface<IUsable> X", Type("interface", "/Script/Game.Usable", wrapper=True), "None"),
        ("EState X = EState::Open", Type("enum", "/Script/Game.EState"), "Open"),
        ("EState X = Settings::Start", Type("enum", "/Script/Game.EState"), None),
        ("TEnumAsByte<ESide::Type> X = ESide::Right", Type("byte", "/Script/Game.ESide"), "Right"),
        ("TEnumAsByte<enum EChannel> X = ECC_Pawn", Type("byte", "EChannel"), "ECC_Pawn"),
        ("TMap<FName, TSoftObjectPtr<UFont>> X", Type.map(Type("name"), Type("softobject", "Font")), "()"),
        ("TArray<int32> X{1}", Type.array(Type("int")), None),
        ("FVector X{1, 2, 3}", Type("struct", "Vector"), "(X=1.000000,Y=2.000000,Z=3.000000)"),
        ("FColor X = FColor(1, 2, 3)", Type("struct", "Color"), "(R=1,G=2,B=3,A=255)"),
        ("FOnMoved X", Type("mcdelegate", "/Script/Game.OnMoved__DelegateSignature"), None),
        ("ADoor::FFilter X", Type("delegate", "/Script/Game.Door:Filter__DelegateSignature"), None),
        ("int32 X[SOME_COUNT]", Type("unknown"), None),
    ],
)
def test_types_and_initializers(thing, declaration, type, default):
    cls = thing(f"UPROPERTY() {declaration};")
    assert (cls.properties[0].type, cls.defaults.get("X")) == (type, default)


@pytest.mark.parametrize(
    ("parameter", "default"),
    [
        ("float X = 0.2f", "0.200000"),
        ("bool X = true", "true"),
        ("FVector X = FVector(1, 2, -3)", "1.000000,2.000000,-3.000000"),
        ("FRotator X = FRotator::ZeroRotator", "0, 0, 0"),
        ("FVector2D X = FVector2D::UnitVector", "(X=1.000,Y=1.000)"),
        ("FName X = NAME_None", "None"),
        ("EState X = EState::Ajar", "Ajar"),
        ("FHinge X = FHinge()", "()"),
    ],
)
def test_default_arguments(thing, parameter, default):
    assert thing(f"UFUNCTION() void Do({parameter});").functions[0].parameters[0].default == default


@pytest.mark.parametrize(
    ("code", "certain"),
    [
        ("", True),
        ("UThing() = default; ~UThing();", True),
        ("UThing ( ) { }", True),
        ("UThing();", False),
        ("UThing() : A(2) {}", False),
        ("UThing() { A = 2; }", False),
        ("UThing() {} UThing(const FObjectInitializer& Initializer);", False),
        ("GENERATED_UCLASS_BODY()", False),
        ("void PostInitProperties() override;", False),
    ],
)
def test_a_constructor_makes_defaults_uncertain(thing, code, certain):
    cls = thing(f"{code} UPROPERTY() int32 A = 1; UPROPERTY() int32 B;")
    assert (cls.constructor_known, cls.defaults) == (certain, {"A": "1", "B": "0"} if certain else {"A": "1"})


def test_no_default_is_invented(door, thing):
    assert door("Hinge").defaults == {"Tag": "None"}
    assert not thing("UPROPERTY() int32 A = Compute();").constructor_known
    assert not thing("UPROPERTY(Config) int32 A = 1;").constructor_known


@pytest.mark.parametrize(("release", "name"), [((5, 3), "Before"), ((5, 4), "After")])
def test_version_tests_follow_the_project(load, release, name):
    text = "#if UE_VERSION_OLDER_THAN(5, 4, 0)\nUENUM() enum Before {};\n#else\nUENUM() enum After {};\n#endif"
    assert [each.path for each in load(text, release=release).headings()] == [f"/Script/Game.{name}"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_files_as_people_save_them(door, load, encoding):
    clean = door()
    saved = load(DOOR.replace("\n", "\r\n"), encoding).get("/Script/Game.Door")
    assert (saved.properties, saved.functions, saved.origin) == (clean.properties, clean.functions, clean.origin)


@pytest.mark.parametrize(
    ("text", "gap"),
    [
        ("\nUCLASS() class UA : public UObject {", "Door.h:2: the header is skipped: a { is never closed"),
        ("UCLASS() class UA;", "it has no body"),
        ("#if 1\nUENUM() enum E {};", "an #if has no #endif"),
        ("UCLASS" + "(" * 200, "more than 100 deep"),
        ("UENUM() enum E {};" + " " * (16 << 20), "over 16 MiB"),
    ],
    ids=range(5),
)
def test_a_broken_header_is_reported_and_skipped(load, text, gap):
    source = load(text)
    assert not source.headings()
    assert gap in "".join(source.gaps())


@pytest.mark.parametrize("broken", ["int32 int32 A A", "TArray<" * 40 + "int32" + ">" * 40 + " A"], ids=range(2))
def test_a_broken_member_leaves_the_rest(load, broken):
    source = load(f"USTRUCT() struct FA {{\nUPROPERTY() {broken};\nUPROPERTY() int32 B; }};")
    struct = source.get("/Script/Game.A")
    assert (list(named(struct.properties)), struct.complete) == (["B"], False)
    assert source.gaps()[0].startswith("Source/Folder/Door.h:2: a UPROPERTY is skipped")


def test_a_semicolon_may_follow_the_macro(load):
    source = load("UCLASS() class UA : public UObject {\nUPROPERTY(EditAnywhere);\nint32 B; UFUNCTION() ; void F(); };")
    cls = source.get("/Script/Game.A")
    assert (list(named(cls.properties)), list(named(cls.functions)), source.gaps()) == (["B"], ["F"], [])


@settings(max_examples=300)
@given(st.integers(0, len(DOOR)), st.integers(0, 30), st.text("(){}<>;,:=&*#\"'/\\\né0 A", max_size=3))
def test_a_header_caught_mid_edit_never_raises(at, cut, typed):
    header = parse_header((DOOR[:at] + typed + DOOR[at + cut :]).encode(), (5, 6))
    assert header["types"] or header["problems"]
    for record in header["types"]:
        built = DefinitionBuilder(record, symbol_of(record, "Game"), "Door.h", lambda name: None).build()
        assert len(built.properties) == len(record["properties"])
