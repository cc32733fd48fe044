"""Types, their conversions and their shorthands."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from loomle_core.api import SalError, from_pin_type, pin_type_text, reflected
from loomle_core.reflection.conversion import detached_import, to_pin_type, to_property_type
from loomle_core.reflection.transforms import quaternion

ACTOR = "/Script/Engine.Actor"
elements = st.sampled_from(
    [reflected.Type(kind) for kind in ("bool", "byte", "int", "int64", "float", "double", "name", "string", "text")]
    + [
        reflected.Type(kind, ACTOR)
        for kind in ("object", "class", "softobject", "softclass", "weakobject", "interface")
    ]
    + [reflected.Type("struct", "/Script/CoreUObject.Vector"), reflected.Type("byte", "/Script/Engine.ENetRole")]
)
types = (
    elements
    | st.builds(reflected.Type.array, elements)
    | st.builds(reflected.Type.set, elements)
    | st.builds(reflected.Type.map, elements, elements)
)


@given(types)
def test_a_type_survives_a_pin(type):
    assert from_pin_type(to_pin_type(type, (5, 6), lambda path, _: detached_import(path, ""))) == type


@given(types)
def test_a_tag_read_back_is_stored_the_same_way(type):
    tag = to_property_type(type, (5, 6), lambda _: None)
    assert to_property_type(reflected.from_property_type(tag), (5, 6), lambda _: None) == tag


def test_a_double_is_a_float_before_ue5():
    assert to_pin_type(reflected.Type("double"), (4, 27), None).category == "float"
    assert to_property_type(reflected.Type("double"), (4, 27), None).name == "FloatProperty"


def test_texts_are_those_of_the_spec():
    assert reflected.Type("enum", "/Script/Game.ETeam").property_text == "EnumProperty(ETeam, ByteProperty)"
    nested = reflected.Type.map(reflected.Type("byte", "/Script/Engine.ENetRole"), reflected.Type("class", ACTOR))
    assert nested.property_text == f"MapProperty(ByteProperty(ENetRole), ClassProperty({ACTOR}))"
    assert reflected.flag_text(0, reflected.CPF) == "0"
    assert reflected.flag_text(0x8001040000294, reflected.CPF) == (
        "CPF_BlueprintVisible | CPF_BlueprintReadOnly | CPF_Parm | CPF_ZeroConstructor | CPF_HasGetValueTypeHash"
        " | 0x0000001040000000"
    )


@given(st.sampled_from([-90, 90]) | st.floats(-89, 89), st.floats(-180, 180), st.floats(-180, 180))
def test_a_rotation_survives_its_angles(pitch, yaw, roll):
    before = quaternion(pitch, yaw, roll)
    after = quaternion(*reflected.rotator_angles(*before))
    assert math.isclose(abs(sum(a * b for a, b in zip(before, after, strict=True))), 1)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Float", '(PinCategory="real",PinSubCategory="double")'),
        ("(PinCategory=int,bIsReference=True)", '(PinCategory="int",bIsReference=True)'),
        ("map<name, int>", '(PinCategory="name",PinValueType=(TerminalCategory="int"),ContainerType=Map)'),
        ("FRotator", "(PinCategory=\"struct\",PinSubCategoryObject=\"/Script/CoreUObject.ScriptStruct'/Script/CoreUObject.Rotator'\")"),  # noqa: E501
        ("Pawn[]", "(PinCategory=\"object\",PinSubCategoryObject=\"/Script/CoreUObject.Class'/Script/Engine.Pawn'\",ContainerType=Array)"),  # noqa: E501
        ("softclass<Pawn>", "(PinCategory=\"softclass\",PinSubCategoryObject=\"/Script/CoreUObject.Class'/Script/Engine.Pawn'\")"),  # noqa: E501
        ("ENetRole", "(PinCategory=\"byte\",PinSubCategoryObject=\"/Script/CoreUObject.Enum'/Script/Engine.ENetRole'\")"),  # noqa: E501
    ],
)  # fmt: skip
def test_shorthands(demo_session, text, expected):
    with demo_session.workspace() as workspace:
        assert pin_type_text(workspace.reflection.parse_pin_type(text)) == expected


@pytest.mark.parametrize(
    "text",
    ["", "flaot", "Vectr", "int[][]", "map<int>", "class<Vector>", "list<int>", "set<" * 400, "(PinCategory=struct)", "(PinCategory=x)", "("],  # noqa: E501
)  # fmt: skip
def test_what_is_no_type_is_refused(demo_session, text):
    with demo_session.workspace() as workspace, pytest.raises(SalError) as refusal:
        workspace.reflection.parse_pin_type(text)
    assert refusal.value.code == "validation.type_invalid"
