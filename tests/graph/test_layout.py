"""The `layout` statement, and where new nodes land."""

import pytest

from loomle_blueprint.model import blueprint_in
from tests.blueprint.assets import CHARACTER, graph
from tests.shared import needs_shared

pytestmark = needs_shared

GEOMETRY = ("NodePosX", "NodePosY", "NodeWidth", "NodeHeight")


def places(session):
    pages = session.pages(graph(), "outline", "with layout")
    return {fields["id"]: fields["at"] for page in pages for fields in page.values.values()}


def without_geometry(package):
    nodes = blueprint_in(package).graphs[0].nodes
    for node in nodes:
        tags = [(tag.name, repr(tag.value)) for tag in node.properties if tag.name not in GEOMETRY]
        yield tags, [(pin.name, pin.default_value, [link.id for link in pin.links]) for pin in node.pins]


def test_only_geometry_changes_and_only_once(session):
    project = session()
    target, before, content = project.query(graph()).target, places(project), project.saved(CHARACTER)
    planned = project.patch(target, "layout", dry_run=True)
    assert places(project) == before and "layout: would move" in planned.text
    done = project.commit(target, "layout")
    assert places(project) != before and done.tagged("node") == {}
    assert list(without_geometry(project.saved(CHARACTER))) == list(without_geometry(content))
    assert "nothing to change" in project.reopened().patch(target, "layout").comments


def test_given_nodes_come_back_and_no_others_move(corpus_session):
    session = corpus_session()
    page, before = session.query(graph(), "outline"), places(session)
    getter, consumer = next(
        [page.values[end.partition(".")[0]]["id"] for end in edge] for edge in page.edges if edge[0].startswith("Get_")
    )
    session.patch(page.target, f"move {getter} to (90000, 90000)")
    session.patch(page.target, f"layout [{getter}]")
    after = places(session)
    assert {ref for ref in after if after[ref] != before[ref]} <= {getter}
    assert 0 < after[consumer][0] - after[getter][0] < 700 and abs(after[consumer][1] - after[getter][1]) < 400


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("layout [@06b72e50, @06b72e50/then]", "validation.invalid_target"),
        ("layout @00000000", "resolution.object_not_found"),
    ],
)
def test_it_takes_only_nodes(corpus_session, line, code):
    session = corpus_session()
    session.patch(session.query(graph()).target, line, refused=code)


def test_a_new_node_lands_beside_what_it_is_linked_to(corpus_session):
    session = corpus_session()
    found, before = session.query(graph(), 'palette entries "Print String"'), places(session)
    entry = next(each["palette"] for each in found.values.values() if isinstance(each, dict) and "palette" in each)
    session.patch(found.target, f'p = {{palette: "{entry}"}}', "add p", "connect @06b72e50/then -> p.execute")
    after = places(session)
    ((x, y),) = [after.pop(ref) for ref in after.keys() - before.keys()]
    assert after == before
    assert 0 < x - before["@06b72e50"][0] < 700 and abs(y - before["@06b72e50"][1]) < 700
