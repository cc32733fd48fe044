"""docs/getting-started.md, followed as a Windows user would: BOM, CRLF, and a folder with spaces and accents."""

import re
import shlex
from pathlib import Path

from tests.server.host import run_loomle

PAGE = Path(__file__).parents[1] / "docs/getting-started.md"


def as_notepad_saves(file, text):
    file.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))


def test_the_tutorial_ends_in_a_saved_edit(tmp_path, monkeypatch):
    folder = tmp_path / "Mes Jeux été"
    folder.mkdir()
    project = folder / "LoomleDemo"
    read = []
    for kind, text in re.findall(r"(?ms)^```(sal|sh)\n(.*?)^```$", PAGE.read_text("utf-8")):
        if kind == "sal":
            as_notepad_saves(folder / text.split()[1], text)
            continue
        for _, *arguments in map(shlex.split, text.splitlines()):
            done = run_loomle(*arguments, cwd=folder)
            assert done.returncode == 0, done.stderr
            read += re.findall(r'\.SwingAngle = "([\d.]+)"', done.stdout) * (arguments[0] == "query")
            if arguments[0] == "demo":
                uproject = next(project.glob("*.uproject"))
                as_notepad_saves(uproject, uproject.read_text("utf-8"))
    assert [float(value) for value in read] == [90, 120]

    monkeypatch.setenv("LOOMLE_DATA_DIR", str(tmp_path / "another user"))
    assert '.SwingAngle = "120' in run_loomle("query", "read.sal", "--project", str(project), cwd=folder).stdout
