"""Renaming sampled members of real projects, and renaming them back."""

import random

import pytest

from loomle_blueprint.cascades.changes import why_not_renamed
from loomle_blueprint.model import blueprint_in
from loomle_core.package.compare import compare
from tests.references.helpers import listed
from tests.shared import CORPUS, FULL, needs_shared

pytestmark = needs_shared

SAMPLE = 20 if FULL else 3
"""Members of each project. The full run takes in every project, and `pytest -s` prints how many needed force."""
PROJECTS = ["GASDocumentation", "NecromancersTeaParty", "UltimateCommonUIMenu"]
if FULL:
    PROJECTS = sorted(each.name for each in CORPUS.glob("projects/*"))

# Written anew from the name, in place of whatever the author's Editor had.
LABELS = ("FriendlyName", "DisplayName", "display_name", "TextPath", "PathAsText")


def members_of(session):
    with session.workspace() as workspace:
        for name in workspace.packages_naming("ParentClass"):
            package = workspace.read(name)
            blueprint = None if package.why_unwritable() or package.legacy else blueprint_in(package)
            for each in (*blueprint.declarations, *blueprint.listed_graphs("FunctionGraphs")) if blueprint else ():
                if not why_not_renamed(each):
                    yield f'target {{domain: blueprint, asset: "{name}", id: "{blueprint.id}"}}', each.id, each.name


@pytest.mark.parametrize("project", PROJECTS)
def test_a_rename_and_its_inverse_restore_every_asset(project, corpus_session, monkeypatch, tmp_path):
    members = list(members_of(corpus_session(project)))
    sample, forced = random.Random(7).sample(members, min(SAMPLE, len(members))), []
    for number, (target, id, name) in enumerate(sample):
        monkeypatch.setenv("LOOMLE_DATA_DIR", str(tmp_path / str(number)))
        session = corpus_session(project)
        there = session.patch(target, f'invoke @{id} Rename(name: "Quite Another", force: true)')
        forced += [name] * ("validation.cascade_forced" in there.codes)
        back = session.patch(target, f'invoke @{id} Rename(name: "{name}", force: true)')
        assert listed(back) == listed(there)
        with session.workspace() as workspace:
            # An edited StateTree loses its compiled data, for Unreal to rebuild.
            for package in (
                each for each in workspace.unsaved() if workspace.read(each).asset.class_name != "StateTree"
            ):
                changes = [str(each.to_json()) for each in compare(session.saved(package), workspace.read(package))]
                assert [each for each in changes if not any(label in each for label in LABELS)] == [], name
    assert sample or FULL
    print(f"{project}: {len(sample) - len(forced)} of {len(sample)} without force; not {forced}")
