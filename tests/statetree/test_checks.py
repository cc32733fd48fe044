"""No real tree breaks an invariant, and each invariant can be broken."""

import pytest

from loomle_core.api import Guid, Package
from loomle_statetree.checks import check_tree
from tests.shared import CORPUS, needs_shared
from tests.statetree.trees import bindings_of, editor_data, state_named

pytestmark = needs_shared


def load(file=CORPUS / "projects/TutorialStateTree/Content/_Game/Programming/ST_Enemy.uasset"):
    return Package.from_bytes(file.read_bytes(), "/Game/ST")


def test_real_trees_break_none():
    files = [*CORPUS.glob("projects/**/ST_*.uasset"), *CORPUS.glob("history/*__ST_*/*.uasset")]
    assert len(files) >= 84
    assert [(file, each) for file in files for each in check_tree(None, load(file))] == []


def chase(package):
    return state_named(package, "Chase").properties


BREAKS = [
    ("schema", lambda p: p.registry[0].tags.update(Schema="/Script/Other.Thing")),
    ("schema", lambda p: editor_data(p).remove("Schema")),
    (
        "state_listing",
        lambda p: p.add_export("Stray", "/Script/StateTreeEditorModule.StateTreeState", state_named(p, "Root")),
    ),
    ("state_listing", lambda p: editor_data(p)["SubTrees"].append(state_named(p, "Chase"))),
    ("state_parent", lambda p: chase(p).remove("Parent")),
    ("state_identity", lambda p: chase(p).remove("Parameters")),
    ("outer", lambda p: p.move(state_named(p, "Chase"), state_named(p, "Root"), "Moved")),
    ("outer", lambda p: p.move(chase(p)["Tasks"][1]["InstanceObject"], state_named(p, "Root"))),
    ("duplicate_id", lambda p: chase(p)["Tasks"][1].__setitem__("ID", chase(p)["ID"])),
    ("node_instance", lambda p: chase(p)["Tasks"][1].__setitem__("InstanceObject", None)),
    ("node_instance", lambda p: chase(p)["Tasks"][1].__setitem__("Instance", chase(p)["Tasks"][0]["Instance"])),
    ("link", lambda p: chase(p).__setitem__("Name", "Other")),
    ("binding", lambda p: bindings_of(p)[0]["SourcePropertyPath"].__setitem__("StructID", Guid.new())),
    ("parameter_values", lambda p: editor_data(p)["RootParameterPropertyBag"].values.tags.clear()),
    ("searchable_tag", lambda p: p.searchable_names.clear()),
]


@pytest.mark.parametrize(("rule", "damage"), BREAKS, ids=[rule for rule, _ in BREAKS])
def test_each_can_be_broken(rule, damage):
    package = load()
    damage(package)
    assert {each.code for each in check_tree(None, package)} == {f"state_tree.{rule}"}
