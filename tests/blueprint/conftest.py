import shutil

import pytest

from tests.blueprint import workshop
from tests.blueprint.editing import WORKSHOP, WORKSHOP_4, Edited
from tests.shared import CORPUS
from tests.support import Session


@pytest.fixture
def reused_session(tmp_path_factory, request):
    """Like `session`, but the copy is made once and put back after each test, so that its caches stay warm."""
    stamps = {}

    def open_project(name):
        original, root = CORPUS / "projects" / name, tmp_path_factory.getbasetemp() / "reused" / name
        if name == WORKSHOP:
            original = workshop.root(tmp_path_factory, request.getfixturevalue("demo_root"))
        if name == WORKSHOP_4:
            original = workshop.root_4(tmp_path_factory)
        if not root.exists():
            shutil.copytree(original, root, copy_function=shutil.copyfile)
            for folder in (root, *filter(lambda each: each.is_dir(), root.rglob("*"))):
                folder.chmod(0o755)
        files = (each for pattern in ("*.uasset", "*.umap") for each in root.rglob(pattern))
        stamps.update({file: (file.stat().st_mtime_ns, original / file.relative_to(root)) for file in files})
        return Session(root)

    yield open_project
    for file, (stamp, original) in stamps.items():
        if file.stat().st_mtime_ns != stamp:
            shutil.copyfile(original, file)


@pytest.fixture
def edited(reused_session, place):
    """The Blueprint at the test's `place`, in a copy of its project."""
    return Edited(reused_session(place[0]), place[1])


@pytest.fixture
def workshop_session(reused_session):
    return reused_session(WORKSHOP)
