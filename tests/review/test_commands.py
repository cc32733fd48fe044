"""`text`, `diff` and `render` from a shell and from git, and `changes` in SAL."""

import os
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

from loomle_core.diff.text import text_lines
from loomle_core.execution.review.standalone import StandaloneFiles
from loomle_core.package import Package
from tests.server.host import LOOMLE, run_loomle
from tests.shared import CORPUS, needs_shared
from tests.support import installed_plugins

BEFORE, AFTER = (CORPUS / f"history/MassAIExample__BP_SpawnEntities__1/{side}.uasset" for side in ("before", "after"))
POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:" + b"a" * 64 + b"\nsize 1234\n"
DOOR = "/Game/Door/BP_Door"
MENU = "/Game/UI/WBP_Menu"
TREE = "/Game/AI/ST_Guard"
ODD = "<b> & \"x\" 'y'\n###\n+ node Fake\x1b[2J"
ODD_QUOTED = '"<b> & \\"x\\" \'y\'\\n###\\n+ node Fake\\u001b[2J"'


def texts_in(svg):
    return [each.text for each in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]


@needs_shared
@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_git_shows_changes_after_git_setup(tmp_path):
    path = os.pathsep.join([str(Path(LOOMLE).parent), os.environ["PATH"]])
    inherited = {key: value for key, value in os.environ.items() if not key.startswith("GIT_")}
    environment = inherited | {"PATH": path, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}

    def git(*words):
        command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid", *words]
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, check=True).stdout.decode()

    git("init")
    subprocess.run([LOOMLE, "git-setup"], cwd=tmp_path, env=environment, check=True)
    revisions = {"Tür 1.uasset": (BEFORE.read_bytes(), AFTER.read_bytes()), "Large.umap": (b"", POINTER)}
    for name, (old, _) in revisions.items():
        (tmp_path / name).write_bytes(old)
    git("add", ".")
    git("commit", "-m", "Start")
    for name, (_, new) in revisions.items():
        (tmp_path / name).write_bytes(new)

    shown = git("diff")
    assert "+  variable Amount\n" in shown
    assert '+    node "Get Amount" @02b90042\n' in shown
    assert "+unreadable: " in shown
    assert "Binary files" not in shown
    assert '  + node "Get Amount" @02b90042\n' in git("difftool", "-y", "-x", "loomle diff", "--", "Tür 1.uasset")


@pytest.mark.parametrize("asset", ["built", pytest.param("real", marks=needs_shared)])
def test_diff_exits_as_diff_does(tmp_path, demo_root, asset):
    file = AFTER if asset == "real" else demo_root / "Content/Door/BP_Door.uasset"
    resaved = Package.from_bytes(file.read_bytes(), "/Game/BP")
    resaved.asset.properties.remove("LastEditedDocuments")
    resaved.find(f"{resaved.asset.name}:EventGraph").properties["Nodes"].reverse()
    contents = {"resaved": resaved.to_bytes(), "empty": b"", "pointer": POINTER, "cut": file.read_bytes()[:3000]}
    for name, data in contents.items():
        (tmp_path / name).write_bytes(data)
    assert contents["resaved"] != file.read_bytes()

    done = {name: run_loomle("diff", name, str(file), cwd=tmp_path) for name in (*contents, "missing")}
    statuses = {name: each.returncode for name, each in done.items()}
    assert statuses == {"resaved": 0, "empty": 1, "pointer": 2, "cut": 2, "missing": 2}
    assert done["resaved"].stdout == ""
    assert done["empty"].stdout.startswith(f"+ blueprint {resaved.asset.name}\n")
    assert "LFS" in done["pointer"].stderr
    assert run_loomle("text", "resaved", cwd=tmp_path).stdout == run_loomle("text", str(file)).stdout


@needs_shared
def test_other_kinds_of_asset_are_told_apart_by_their_bytes():
    files, seen = StandaloneFiles(installed_plugins()), []
    for file in sorted((CORPUS / "projects/ThermoForgeDemo").rglob("I[AM]*_*.uasset"))[:6]:
        lines = list(text_lines(files.describe(file.read_bytes())))
        assert lines[0] == f"asset {file.stem}"
        seen += [line for line in lines if line.startswith(f'  file = "{file.stat().st_size} bytes')]
    assert len(set(seen)) == 6


def test_odd_text_stays_text_in_every_output(demo_session, tmp_path):
    project = demo_session
    file, old = project.project.mounts.file_of(DOOR), tmp_path / "old"
    old.write_bytes(file.read_bytes())
    graph = project.target("graph", asset=DOOR, name="EventGraph")
    project.patch(graph, 'c = {palette: "comment"}', "add c", f"set c.NodeComment = {ODD_QUOTED}")
    (change,) = project.query(graph, "changes").values.values()
    assert (change["action"], change["in"], change["new"]["NodeComment"]) == ("added", "EventGraph", ODD)

    project.patch(project.target("blueprint", asset=DOOR), "save")
    for done in (run_loomle("text", str(file)), run_loomle("diff", str(old), str(file))):
        assert f"NodeComment = {ODD_QUOTED}\n" in done.stdout
        assert not any(line.strip().startswith(("###", "+ node Fake")) for line in done.stdout.splitlines())
    assert "<b> & \"x\" 'y'" in texts_in(run_loomle("render", str(file), "--graph", "eventgraph", "-o", "-").stdout)


def test_changes_and_pictures_of_trees(demo_session, tmp_path):
    project = demo_session
    menu, tree = project.target("widget", asset=MENU), project.target("state_tree", asset=TREE)
    assert f"{MENU}: nothing is staged" in project.query(menu, "changes").comments
    lines = [f'{name} = {{palette: "widget.class:TextBlock"}}\nadd {name} to t.Column' for name in "ABC"]
    project.patch(menu, *lines, f"set A.Text = {ODD_QUOTED}")
    project.patch(tree, 'set t.Root.Watch.Name = "Rest <&>"')

    pages = [list(page.values.values()) for page in project.pages(menu, "changes", "page limit 2")]
    assert [[(each["action"], each["name"]) for each in page] for page in pages] == [
        [("added", "A"), ("added", "B")],
        [("added", "C")],
    ]
    renamed = [each for each in project.query(tree, "changes").values.values() if each["action"] == "renamed"]
    assert [(each["name"], each["detail"]) for each in renamed] == [("Rest <&>", "from Watch")]

    for target, name, label in ((menu, MENU, "“<b> & \"x\" 'y' ### + node Fake\ufffd[2J”"), (tree, TREE, "Rest <&>")):
        project.patch(project.target("blueprint", asset=name) if target is menu else target, "save")
        assert project.query(target, "changes").values == {}
        assert (
            run_loomle("render", str(project.project.mounts.file_of(name)), "-o", "x.svg", cwd=tmp_path).returncode == 0
        )
        assert label in texts_in((tmp_path / "x.svg").read_bytes())


def test_render_refuses_clearly(demo_root, tmp_path):
    door = str(demo_root / "Content/Door/BP_Door.uasset")
    unknown = run_loomle("render", door, "--graph", "EventGrap", "-o", "x.svg", cwd=tmp_path)
    assert (unknown.returncode, "EventGraph" in unknown.stderr) == (1, True)
    over_an_asset = run_loomle("render", door, "-o", "BP.uasset", cwd=tmp_path)
    assert (over_an_asset.returncode, ".svg" in over_an_asset.stderr) == (1, True)
    assert list(tmp_path.iterdir()) == []
