import shutil

import pytest
from typer.testing import CliRunner

from tests.shared import CORPUS
from tests.support import Session


@pytest.fixture
def game(tmp_path):
    """A project that holds only the combat Blueprints, so that it is quick to copy and to index."""
    original, root = CORPUS / "projects/ThermoForgeDemo", tmp_path / "My Game, é"
    for file in (*original.glob("*.uproject"), *original.glob("Content/Variant_Combat/Blueprints/*.uasset")):
        (root / file.relative_to(original)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, root / file.relative_to(original))
    return Session(root)


@pytest.fixture
def loomle(game):
    """Run a command on `game`, in this process."""
    from loomle_core.cli.app import app

    return lambda *arguments: CliRunner().invoke(app, [*arguments, "--project", str(game.root)], catch_exceptions=False)
