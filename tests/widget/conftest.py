import pytest

from tests.shared import CORPUS
from tests.widget.trees import Asset, scripted_copy


@pytest.fixture
def opened(tmp_path):
    """Open one of the assets of trees.py in a copy of its project."""
    if not CORPUS.is_dir():
        pytest.skip("needs ../shared")
    sessions = {}

    def open_asset(asset):
        project, name = asset
        if project not in sessions:
            sessions[project] = scripted_copy(project, tmp_path)
        return Asset(sessions[project], name)

    return open_asset
