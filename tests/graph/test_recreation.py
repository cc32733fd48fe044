"""LOOMLE_TEST_FULL=1 takes every third node of every corpus project."""

import os
from collections import Counter

import pytest

from tests.blueprint.masks import unlearned
from tests.blueprint.recreation import blueprints_of, projects
from tests.graph.recreation import trials
from tests.shared import needs_shared

pytestmark = needs_shared

FULL = bool(os.environ.get("LOOMLE_TEST_FULL"))


@pytest.mark.covers("graph.patch.add", "graph.patch.remove", "graph.patch.connect")
def test_nodes_made_from_the_palette_equal_those_that_the_editor_made(corpus_session):
    counts = Counter()
    for project in projects():
        session = corpus_session(project)
        for name in blueprints_of(session)[:: 1 if FULL else 5]:
            with unlearned(session, name):
                for _, is_known, found in trials(session, name, 3, first=1):
                    counts["unknown" if not is_known else "different" if found else "equal"] += 1
    print(counts)
    tried = counts["equal"] + counts["different"]
    assert tried >= (5000 if FULL else 100)
    assert counts["equal"] / tried >= (0.97 if FULL else 0.93)
    assert counts["unknown"] < tried / 3
