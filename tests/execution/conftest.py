import pytest

from tests.execution.books import make_project


@pytest.fixture
def books(tmp_path):
    session = make_project(tmp_path / "Bücher und Hefte")
    yield session
    session.executor.close()
