"""Code for pins that only some nodes have: a world context, a parameter named `self`, hidden members, many targets."""

import json

import pytest

from loomle_blueprint.model import blueprint_in, linked_pins
from loomle_core.testing import Session, new_project
from tests.graph.building import pin

ASSET = "/Game/BP_New"
BLUEPRINT = f'target {{domain: blueprint, asset: "{ASSET}"}}'


def created(folder, entry='"asset.blueprint"'):
    session = Session(new_project(folder, engine="5.5"))
    session.patch(f'target {{domain: asset, path: "{ASSET}"}}', f"create {{palette: {entry}}}", save=True)
    return session


def write(session, text):
    session.commit(BLUEPRINT, f"code {json.dumps(text)}")


def read(session, name):
    return "\n\n".join(session.query(BLUEPRINT, f'code "{name}"').comments).strip()


def nodes(session, class_name):
    return [node for graph in blueprint_in(session.saved(ASSET)).graphs for node in graph.nodes_of(class_name)]


def source_of(node, name):
    (source,) = linked_pins(pin(node, name))
    return source


@pytest.mark.parametrize("entry", ['"asset.function_library"', '"asset.blueprint", ParentClass: "SaveGame"'])
def test_a_shown_world_context_takes_no_arguments_place(tmp_path, entry):
    session = created(tmp_path, entry)
    text = 'def Log(Who: Actor):\n    PrintString("Hi", WorldContextObject=Who)'
    write(session, text)
    (call,) = nodes(session, "K2Node_CallFunction")
    assert (pin(call, "InString").default_value, source_of(call, "WorldContextObject").name) == ("Hi", "Who")
    assert read(session, "Log") == text


def test_a_library_reads_its_callers_world(tmp_path):
    session = created(tmp_path, '"asset.function_library"')
    write(session, "def World() -> Object:\n    return get(__WorldContext)")
    (get,) = nodes(session, "K2Node_VariableGet")
    assert get.reference("VariableReference").name == "__WorldContext"


def test_a_parameter_named_self_is_not_the_blueprint(tmp_path):
    session = created(tmp_path)
    macro = '@macro\n@named("self")\ndef Kill(In: exec, self_: Actor):\n    self_.DestroyActor()'
    write(session, f"{macro}\n\ndef ActorBeginOverlap(OtherActor):\n    Kill(OtherActor)")
    (call,), (instance,) = nodes(session, "K2Node_CallFunction"), nodes(session, "K2Node_MacroInstance")
    assert (source_of(call, "self").node.class_name, source_of(call, "self").name) == ("K2Node_Tunnel", "self")
    assert source_of(instance, "self").name == "OtherActor"
    assert read(session, "Kill") == macro


def test_naming_a_post_process_setting_shows_it_and_no_other(tmp_path):
    session = created(tmp_path)
    text = "Look: PostProcessSettings\n\ndef Grade() -> float:\n    Look = MakePostProcessSettings({}=2)\n"
    for member in ("BloomIntensity", "WhiteTemp"):
        write(session, text.format(member) + "    return Look.VignetteIntensity")
        (make,), (split,) = nodes(session, "K2Node_MakeStruct"), nodes(session, "K2Node_BreakStruct")
        assert [each.name for each in make.pins] == ["PostProcessSettings", member]
        assert [each.name for each in split.pins] == ["PostProcessSettings", "VignetteIntensity"]


def test_an_event_is_bound_on_each_item_of_an_array(tmp_path):
    session = created(tmp_path)
    handler = "@event\ndef Gone(DestroyedActor: Actor):\n    pass"
    write(session, f"Foes: list[Actor]\n\n{handler}\n\ndef BeginPlay():\n    Foes.OnDestroyed.bind(Gone)")
    (bind,) = nodes(session, "K2Node_AddDelegate")
    assert source_of(bind, "self").name == "Foes"
