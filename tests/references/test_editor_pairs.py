"""Renames that the Editor made, made again through a Patch."""

import pytest

from tests.editor_pairs import pairs
from tests.shared import needs_shared

pytestmark = needs_shared


@pytest.mark.covers("blueprint.patch.set.VarName")
@pytest.mark.parametrize("pair", pairs("rename_variable"), ids=str)
def test_renaming_a_variable_matches_the_editor(pair, tmp_path):
    session = pair.session(tmp_path)
    target = session.target("blueprint", asset=pair.asset)
    variable = session.query(target, f"variable {pair.edit['from']}").values[f"t.{pair.edit['from']}"]
    session.commit(target, f'set @{variable["id"]}.VarName = "{pair.edit["to"]}"')
    assert pair.differences(session) == []
