"""The kit's pytest plugin. PYTEST_DONT_REWRITE, since it may be imported before it is registered."""

import pytest


@pytest.fixture(autouse=True)
def private_folders(tmp_path_factory: pytest.TempPathFactory, monkeypatch: pytest.MonkeyPatch) -> None:
    """Keep staged edits, backups and caches out of the user's own folders."""
    monkeypatch.setenv("LOOMLE_DATA_DIR", str(tmp_path_factory.mktemp("data")))
    monkeypatch.setenv("LOOMLE_CACHE_DIR", str(tmp_path_factory.getbasetemp() / "cache"))
    monkeypatch.delenv("LOOMLE_PROJECT_ROOT", raising=False)
    monkeypatch.delenv("LOOMLE_ENGINE_ROOT", raising=False)
