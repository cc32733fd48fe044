"""The first Patch on a map's Level Blueprint makes it."""

import pytest

from loomle_core.testing import Session, new_project
from tests.graph.building import Workbench, adding, pin
from tests.level.real_maps import SAMPLES, load
from tests.shared import needs_shared

HELLO = ('code """', "def BeginPlay():", '    PrintString("Hello")', '"""')
# What the Editor keeps for its windows and searches, and what it works out when it compiles the class.
NOT_WRITTEN = {"CategorySorting", "LastEditedDocuments", "FiBData"}
NOT_WRITTEN |= {"ActorMetaData", "ActorMetaDataClass", "HideCategories"}
OF_ANY_MAP = {"DateModified", "LevelBoundsExtent", "LevelBoundsLocation", "ActorsMetaData"}


def blueprint(name):
    return f'target {{domain: blueprint, asset: "{name}"}}'


def with_map(folder, name="/Game/Town", engine="5.6"):
    session = Session(new_project(folder / "Game", engine=engine))
    session.commit(f'target {{domain: asset, path: "{name}"}}', 'create {palette: "asset.level"}')
    return session


def anatomy(package):
    level = package.asset.tail.level
    source, actor = level.tail.blueprint, level.tail.script_actor
    cls = source.properties["GeneratedClass"]
    assert (level.properties["LevelScriptBlueprint"], level.properties["LevelScriptActor"]) == (source, actor)
    assert actor in level.tail.actors and actor.cls is cls and cls.tail.generated_by is source
    objects = [
        (
            *(each.path.rstrip("0123456789"), each.class_path, each.flags, type(each.tail)),
            package.metadata.get(each).keys() - NOT_WRITTEN,
            *(each.entry.is_asset, each.entry.not_for_client, each.entry.not_always_loaded),
            [tag.name for tag in each.properties if tag.name not in NOT_WRITTEN],
        )
        for each in (*package.subtree(source), cls, cls.tail.default_object, actor)
    ]
    records = [
        (each.name, each.class_path, {k: v for k, v in each.tags.items() if k not in NOT_WRITTEN | OF_ANY_MAP})
        for each in package.registry
    ]
    return objects, records, cls.tail.flags, cls.tail.config, actor.properties["ActorLabel"]


@needs_shared
@pytest.mark.parametrize("sample", ["5.1_TestBattle_1", "5.8_L_PCGMarkers_Demo_1"])
def test_a_new_one_is_like_one_that_the_editor_has_only_opened(tmp_path, sample):
    real = load(SAMPLES / "level/pairs" / sample / "after.umap")
    name = f"/Game/{real.asset.name}"
    real.rename(name)
    real.registry[1].tags["PrimaryAssetName"] = name
    real.registry[1].tags["GeneratedClass"] = f"/Script/Engine.BlueprintGeneratedClass'{real.asset.path}_C'"
    session = with_map(tmp_path, name, sample[:3])
    session.commit(blueprint(name), 'set t.BlueprintDescription = ""')
    assert anatomy(session.saved(name)) == anatomy(real)


def test_its_code_names_placed_actors_by_their_labels(arena):
    arena.place(Door='BP_Door"')
    arena.session.commit(blueprint(arena.name), 'code """', "def BeginPlay():", "    Door.IsLocked = True", '"""')
    (literal,) = arena.session.saved(arena.name).exports_of("K2Node_Literal".__eq__)
    assert literal.properties["ObjectRef"].properties["ActorLabel"] == "Door"
    assert "Level Blueprint" in arena.refuse("validation.object_in_use", "remove t.Door")


@pytest.mark.parametrize("engine", ["4.27", "5.6"])
def test_a_graph_patch_makes_it_too_and_only_once(tmp_path, engine):
    session = with_map(tmp_path, engine=engine)
    graph = 'target {domain: graph, asset: "/Game/Town", name: "EventGraph"}'
    session.patch(graph, 'Rain = {palette: "custom_event"}', "add Rain")
    session.commit(blueprint("/Game/Town"), *HELLO)
    saved = session.saved("/Game/Town")
    assert (
        len(saved.exports_of("LevelScriptBlueprint".__eq__)) == len(saved.exports_of("K2Node_CustomEvent".__eq__)) == 1
    )
    assert saved.asset.class_name == "World"


def test_reads_dry_runs_and_refused_patches_make_none(tmp_path):
    session, town = with_map(tmp_path), blueprint("/Game/Town")
    text = "\n".join([f"t = {town}", "patch t dry run", *HELLO, "with full"])
    assert not session.executor.patch(text, lambda: session.project).is_error
    session.patch(town, "set t.Nothing = 1", refused="resolution.field_not_found")
    assert "first Patch" in session.query(town, refused="capability.interface_unavailable").diagnostics[0].suggestion


def test_a_rebase_keeps_its_ids(tmp_path):
    session, town = with_map(tmp_path), blueprint("/Game/Town")
    session.patch(town, *HELLO)
    before = session.query(town, "graphs").values
    pulled = session.saved("/Game/Town")
    pulled.registry[0].tags["DateModified"] = "2026.01.01-00.00.00"
    session.project.mounts.file_of("/Game/Town").write_bytes(pulled.to_bytes())
    session.patch('target {domain: level, asset: "/Game/Town"}', "rebase")
    assert session.query(town, "graphs").values == before != {}


def test_the_projects_own_parent_class_is_not_passed_over(tmp_path):
    session = with_map(tmp_path)
    (session.root / "Config").mkdir(exist_ok=True)
    setting = "[/Script/Engine.Engine]\nLevelScriptActorClassName=/Script/Engine.Pawn\n"
    (session.root / "Config/DefaultEngine.ini").write_text(setting)
    refused = session.reopened().patch(blueprint("/Game/Town"), *HELLO, refused="validation.creation_invalid")
    assert "LevelScriptActorClassName" in refused.diagnostics[0].message


def test_an_actor_is_bound_to_its_event_for_as_long_as_the_node_exists(arena):
    arena.place(Door='BP_Door"')
    arena.session.commit(blueprint(arena.name), *HELLO)
    bench = Workbench(arena.session, arena.name)
    bench.commit(*adding(enter="on_actor:Door.OnActorBeginOverlap", hit="on_actor:Door.OnActorHit"))
    actor, level = bench["enter"].get("EventOwner"), bench.blueprint.export.outer
    tag = actor.properties.tag("OnActorBeginOverlap")
    assert (actor.properties["ActorLabel"], tag.type.name) == ("Door", "MulticastSparseDelegateProperty")
    assert [(each.object, each.function) for each in tag.value] == [
        (level.properties["LevelScriptActor"], bench["enter"].get("CustomFunctionName"))
    ]
    assert pin(bench["enter"], "OtherActor").is_output
    bench.commit("remove $enter")
    assert [tag.name for tag in bench["hit"].get("EventOwner").properties if "OnActor" in tag.name] == ["OnActorHit"]


def test_an_actors_event_is_found_by_its_label_and_unbound_with_its_collapsed_graph(arena):
    arena.place(Door='BP_Door"')
    arena.session.commit(blueprint(arena.name), *HELLO)
    bench = Workbench(arena.session, arena.name)
    assert ".OnActorHit" in repr(arena.session.query(bench.target, 'palette entries "hit door"'))
    collapse = 'invoke t Collapse(nodes: [hit], name: "Hits", into: "graph") as hits'
    bench.commit(*adding(hit="on_actor:Door.OnActorHit", enter="on_actor:Door.OnActorBeginOverlap"))
    bench.commit(collapse.replace("[hit]", "[$hit]"), "remove hits")
    assert "OnActorHit" not in bench["enter"].get("EventOwner").properties


def test_a_component_is_added_by_a_node_with_a_template_in_the_levels_class(tmp_path):
    session = with_map(tmp_path)
    session.commit(blueprint("/Game/Town"), *HELLO)
    bench = Workbench(session, "/Game/Town")
    bench.commit(*adding(lamp="add_component:PointLightComponent"), "set lamp.Intensity = 900")
    (template,) = bench.blueprint.get("ComponentTemplates")
    assert template.outer is bench.blueprint.generated_class and template.outer.properties["ComponentTemplates"]
    assert (template.name, template.properties["Intensity"]) == (pin(bench["lamp"], "TemplateName").default_value, 900)
    bench.commit("remove $lamp")
    assert not bench.blueprint.package.exports_of("PointLightComponent".__eq__)


def test_its_code_handles_an_actors_event_and_a_copy_of_the_actor_stays_unbound(arena):
    arena.place(Gate='TriggerBox"', Crate='Cube", ActorLabel: "Big Crate"')
    code = ("@on(Gate.OnActorBeginOverlap)", "def _(OtherActor):", "    Big_Crate.SetActorHiddenInGame(True)")
    arena.session.commit(blueprint(arena.name), 'code """', *code, '"""')
    assert code[0] in arena.session.query(blueprint(arena.name), "code").text
    arena.commit('invoke t.Gate Duplicate(label: "Other")')
    assert len(arena.stored("Gate").properties["OnActorBeginOverlap"]) == 1
    assert "OnActorBeginOverlap" not in arena.stored("Other").properties


def test_a_label_in_code_means_one_actor_and_never_an_object_name(arena):
    arena.place(First='Cube"', Second='Cube"', Third='Cube"')
    word = arena.stored("First").name
    arena.commit(f'set t.Second.ActorLabel = "{word}"', 'set t.Third.ActorLabel = "First"')
    code = 'code """\ndef BeginPlay():\n    {}.SetActorHiddenInGame(True)\n"""'.format
    refused = arena.session.patch(blueprint(arena.name), code("First"), refused="resolution.code_name")
    assert "2 actors" in refused.diagnostics[0].message
    arena.session.commit(blueprint(arena.name), code(word))
    (literal,) = arena.session.saved(arena.name).exports_of("K2Node_Literal".__eq__)
    assert literal.properties["ObjectRef"].properties["ActorLabel"] == word
