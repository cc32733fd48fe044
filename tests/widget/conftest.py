import os
import shutil

import pytest

from loomle_core.testing import new_project
from tests.blueprint.conftest import reused_session  # noqa: F401
from tests.shared import CORPUS
from tests.support import Session
from tests.widget.trees import DEMO, OLD, Asset, build


@pytest.fixture(scope="session")
def built_root(demo_root, tmp_path_factory):
    """The demo project with the assets of `build`. Never change it."""
    with pytest.MonkeyPatch.context() as environment:
        environment.setenv("LOOMLE_DATA_DIR", str(tmp_path_factory.mktemp("data")))
        environment.setenv("LOOMLE_CACHE_DIR", str(tmp_path_factory.getbasetemp() / "cache"))
        environment.delenv("LOOMLE_ENGINE_ROOT", raising=False)
        session = Session(shutil.copytree(demo_root, tmp_path_factory.mktemp("widgets") / DEMO))
        build(session)
    return session.root


@pytest.fixture
def opened(reused_session, request, tmp_path):  # noqa: F811
    """Open one of the assets of trees.py in a copy of its project."""
    sessions = {}

    def open_project(project):
        if project == DEMO:
            return Session(shutil.copytree(request.getfixturevalue("built_root"), tmp_path / DEMO))
        if project == OLD:
            build(session := Session(new_project(tmp_path / OLD, engine="5.1")))
            return session
        if not CORPUS.is_dir() and not os.environ.get("CI"):
            pytest.skip("needs ../shared")
        return reused_session(project)

    def open_asset(asset):
        project, name = asset
        if project not in sessions:
            sessions[project] = open_project(project)
        return Asset(sessions[project], name)

    return open_asset
