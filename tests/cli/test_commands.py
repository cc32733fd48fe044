"""The commands on a real project, as docs/cli.md shows them."""

import re
import shlex
from pathlib import Path

from tests.server.host import ALL_ASSETS, run_loomle

MANUAL = Path(__file__).resolve().parents[2] / "docs" / "cli.md"
SETTINGS = b'bp = target {domain: blueprint, asset: "/Game/Door/BP_Door"}\nquery bp'


def test_every_example_in_the_manual(demo_session):
    project = demo_session.root
    blocks = re.findall(r"```(\w+)\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    for text in (text for kind, text in blocks if kind == "sal"):
        (project / text.partition("\n")[0].removeprefix("# ")).write_text(text, encoding="utf-8")
    commands = [shlex.split(line) for kind, text in blocks if kind == "sh" for line in text.splitlines()]
    assert len(commands) >= 6
    for _, *arguments in commands:
        done = run_loomle(*arguments, cwd=project)
        assert done.returncode == 0 and done.stdout, (arguments, done.stderr)


def test_pages_follow_the_cursor_on_stderr(demo_root):
    project = str(demo_root)

    def page(*clauses):
        done = run_loomle("query", "--project", project, "-", stdin="\n".join([ALL_ASSETS, *clauses]).encode())
        return re.findall(r'path: "(.*?)"', done.stdout), re.search(r"(?m)^next: (.*)", done.stderr)[1]

    first, cursor = page("page limit 1")
    second, _ = page("page limit 1", f'page after "{cursor}"')
    assert len(first) == 1 and first + second == page("page limit 2")[0]


def test_a_patch_is_staged_until_it_is_saved(demo_session):
    project = demo_session.root
    file = project / "Content/Door/BP_Door.uasset"
    original = file.read_bytes()
    target = re.search(r"(?m)^target (bp = .*)$", run_loomle("query", stdin=SETTINGS, cwd=project).stdout)[1]

    def patch(header, description, *options):
        lines = ["-e", target, "-e", header, "-e", f'set bp.BlueprintDescription = "{description}"']
        done = run_loomle("patch", *lines, *options, cwd=project)
        assert done.returncode == 0, done.stderr
        return done.stderr

    assert "applied: true" in patch("patch bp", "Staged text")
    assert "Staged text" in run_loomle("query", stdin=SETTINGS, cwd=project).stdout
    assert "BP_Door" in run_loomle("status", cwd=project).stdout
    assert "applied: false" in patch("patch bp dry run", "Dry text", "--save")
    assert file.read_bytes() == original

    patch("patch bp", "Saved text", "--save")
    assert b"Saved text" in file.read_bytes()
    assert "unsaved: none" in run_loomle("status", cwd=project).stdout
