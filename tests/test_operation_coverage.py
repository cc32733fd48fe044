"""Every operation that the spec says is possible from files has a test that names it in `covers(...)`."""

import ast
from functools import cache
from pathlib import Path

import pytest

from tests.shared import SHARED, needs_shared

pytestmark = needs_shared

FINISHED = ["graph", "blueprint", "class", "common", "asset", "widget", "state_tree"]


@cache
def specified():
    lines = (SHARED / "spec/domains/operations.tsv").read_text("utf-8").splitlines()
    return dict(line.split("\t")[:2] for line in lines)


@cache
def covered():
    """Read from the source, so that the answer is the same however few tests are being run."""
    trees = (ast.parse(file.read_bytes()) for file in Path(__file__).parent.rglob("test_*.py"))
    calls = (node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Call))
    marks = (call for call in calls if getattr(call.func, "attr", None) == "covers")
    return {argument.value for mark in marks for argument in mark.args if isinstance(argument, ast.Constant)}


@pytest.mark.parametrize("domain", FINISHED)
def test_every_operation_is_covered(domain):
    wanted = {name for name, engine in specified().items() if engine == "files" and name.startswith(f"{domain}.")}
    assert wanted
    assert sorted(wanted - covered()) == []


def test_every_named_operation_exists():
    assert sorted(covered() - specified().keys()) == []
