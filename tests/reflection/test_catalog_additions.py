"""What `build_catalog.py --add` makes of new observations, and what the shipped catalog must never lack."""

import importlib

import pytest

from loomle_core.reflection.catalog import GENERATED, WRITTEN, Catalog
from loomle_core.reflection.catalog.printing import block_text
from loomle_core.reflection.catalog.reading import read_block
from loomle_core.reflection.flags import CPF
from loomle_core.reflection.learned.condensing import Observation, condense
from loomle_core.reflection.model import Origin
from loomle_core.testing import Session, new_project

OLD = """class Thing [seen=4.27]
  prop Speed: object [seen=4.27@1]
  func Go(A: int) [Uses=5 seen=4.25,4.27@1]
  func Go(A: int, B: int) [Uses=5 seen=5.1,5.4]
"""


def facts(text):
    return read_block(text, "/Script/Engine", Origin("catalog"), [])


@pytest.fixture
def add(monkeypatch):
    monkeypatch.syspath_prepend(GENERATED.parents[3] / "scripts")
    script = importlib.import_module("catalog_additions")

    def add(line, release, *projects):
        shown = [Observation(facts(f"class Thing\n  {line}"), release, project) for project in projects]
        return block_text(script.added(facts(OLD), condense(shown), script.votes_in(shown)))

    return add


@pytest.mark.parametrize(
    ("line", "release"),
    [("func Go(A: int)", (5, 6)), ("func Go(const A: int, B: int)", (5, 2)), ("func Go(A: int, B: int)", (4, 27))],
    ids=["a form that was given up", "between releases that agree", "against another project"],
)
def test_one_odd_project_changes_nothing_and_two_do(add, line, release):
    assert add(line, release, 7) == OLD
    at = "{}.{}".format(*release)
    (shown,) = (each for each in add(line, release, 7, 8).splitlines() if "func" in each and at in each)
    assert shown.startswith(f"  {line} [Uses=5 ")


def test_one_project_is_enough_for_a_form_in_a_release_that_nothing_showed(add):
    assert add("func Go()", (4, 20), 7) == OLD + "  func Go() [Uses=5 seen=4.20@7]\n"


def test_a_node_completes_what_a_tag_showed(add):
    added = add("prop Speed: Engine.CurveFloat* [BlueprintVisible]", (5, 6), 7)
    assert "prop Speed: Engine.CurveFloat* [BlueprintVisible seen=4.27@1]" in added


@pytest.mark.parametrize("engine", ["4.27", "5.3"])
def test_every_written_dispatcher_has_a_signature(tmp_path, engine):
    written = Catalog(tuple(map(int, engine.split("."))), [WRITTEN])
    types = filter(None, map(written.get, written.paths()))
    names = [(each.path, own.name) for each in types for own in each.properties if own.flags & CPF.BlueprintAssignable]
    with Session(new_project(tmp_path, engine=engine)).workspace() as workspace:
        reflection = workspace.reflection
        assert len(names) > 80
        assert [name for name in names if not reflection.signature(reflection.property(*name).type)] == []


@pytest.mark.parametrize(("release", "node"), [((4, 21), "K2Node_LatentOnlineCall"), ((5, 6), "K2Node_AsyncAction")])
@pytest.mark.parametrize("task", ["CreateSession", "FindSessions", "JoinSession", "DestroySession"])
def test_session_tasks_have_the_node_class_of_their_release(task, release, node):
    proxy = Catalog(release).get(f"/Script/OnlineSubsystemUtils.{task}CallbackProxy")
    assert next(each for each in proxy.functions if each.name == task).meta["NodeClass"].endswith(node)
