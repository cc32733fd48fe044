import doctest
from pathlib import Path


def test_the_example_in_the_guide_runs():
    guide = Path(__file__).parents[2] / "docs" / "packages.md"
    failed, attempted = doctest.testfile(str(guide), module_relative=False, encoding="utf-8")
    assert attempted and not failed
