import pytest

from tests.blueprint.conftest import reused_session  # noqa: F401
from tests.shared import CORPUS
from tests.widget.trees import Asset


@pytest.fixture
def opened(reused_session):  # noqa: F811
    """Open one of the assets of trees.py in a copy of its project."""
    if not CORPUS.is_dir():
        pytest.skip("needs ../shared")
    sessions = {}

    def open_asset(asset):
        project, name = asset
        if project not in sessions:
            sessions[project] = reused_session(project)
        return Asset(sessions[project], name)

    return open_asset
