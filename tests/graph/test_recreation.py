"""Nodes made again from the Palette. docs/evidence.md quotes the figures of the full run, LOOMLE_FULL=1."""

from collections import Counter

import pytest

from tests.blueprint.masks import unlearned
from tests.blueprint.recreation import blueprints_of, projects
from tests.graph.recreation import trials
from tests.shared import FULL, needs_shared

pytestmark = needs_shared

SAMPLE = {"equal": 124, "leftover": 1, "different": 3, "unknown": 1, "not removable": 3, "read-only": 21}
WHOLE = {"equal": 9059, "leftover": 108, "different": 205, "unknown": 469, "not removable": 440, "read-only": 933}


@pytest.mark.covers("graph.patch.add", "graph.patch.remove", "graph.patch.connect")
def test_nodes_made_from_the_palette_equal_those_that_the_editor_made(corpus_session):
    counts = Counter()
    for project in projects():
        session = corpus_session(project)
        for name in blueprints_of(session)[:: 1 if FULL else 5]:
            with unlearned(session, name):
                counts.update(outcome for _, outcome, _ in trials(session, name, 3, first=1))
    print(counts)
    if FULL:
        assert counts.total() == sum(WHOLE.values()) and counts["equal"] >= WHOLE["equal"]
    else:
        assert counts == SAMPLE
