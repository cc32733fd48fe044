"""Titles against those that the Editor saved in each Blueprint's search index."""

import struct
from collections import Counter
from contextlib import nullcontext

import pytest

from loomle_blueprint.kinds import NodeKinds
from tests.blueprint.masks import unlearned
from tests.blueprint.recreation import blueprints_of, editable_nodes, projects
from tests.blueprint.search_index import saved_titles
from tests.shared import needs_shared


def title_pairs(session):
    for name in blueprints_of(session):
        with session.workspace() as workspace:
            kinds, package = NodeKinds(workspace), workspace.read(name)
            try:
                titles = saved_titles(package)
            except (
                NotImplementedError,
                struct.error,
            ):  # an index from before 4.23, or with a kind of text such as a time
                continue
            for node in editable_nodes(package):
                if (saved := titles.get(node.guid.hex)) and saved.isascii():
                    yield saved, kinds.of(node).title()


@needs_shared
@pytest.mark.parametrize(("project_left_out", "least"), [(False, 0.95), (True, 0.95)])
def test_titles_match_those_the_editor_saved(corpus_session, project_left_out, least):
    pairs = Counter()
    for session in map(corpus_session, projects()):
        with unlearned(session, *blueprints_of(session)) if project_left_out else nullcontext():
            pairs.update(title_pairs(session))
    wrong = Counter({pair: count for pair, count in pairs.items() if pair[0] != pair[1]})
    print(f"{wrong.total()} of {pairs.total()} differ:", wrong.most_common(70))
    assert pairs.total() > 1500
    assert 1 - wrong.total() / pairs.total() >= least
