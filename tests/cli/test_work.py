"""`loomle staged`, `save`, `discard`, `undo` and `check`, and the packages that are never written."""

import shutil
import struct

import pytest

from tests.server.host import run_loomle
from tests.shared import CORPUS, needs_shared

PACKAGE = "/Game/Door/BP_Door"
DOOR = f"{PACKAGE}.BP_Door"
FILE = f"Content/{PACKAGE.removeprefix('/Game/')}.uasset"
DESCRIBE = 'set t.BlueprintDescription = "Kämpfer"'


def loomle(session, *arguments, status=0, **options):
    done = run_loomle(*arguments, "--project", str(session.root), **options)
    assert done.returncode == status, done.stderr
    return done


def description(session, target):
    return session.query(target).values.get("t.BlueprintDescription")


def test_save_then_undo_gives_the_original_bytes(demo_session):
    game = demo_session
    target, original = game.target("blueprint", asset=DOOR), (game.root / FILE).read_bytes()
    game.patch(target, DESCRIBE)
    assert loomle(game, "save").stdout == f"written: {PACKAGE}\n"
    assert "Kämpfer".encode("utf-16-le") in (game.root / FILE).read_bytes()
    assert loomle(game, "undo").stdout == f"restored: {PACKAGE}\n"
    assert (game.root / FILE).read_bytes() == original
    assert "nothing_to_undo" in loomle(game, "undo", status=1).stderr


def test_undoing_the_first_save_of_an_asset_says_that_it_is_deleted(demo_session):
    target = 'target {domain: asset, path: "/Game/BP_New", type: "/Script/Engine.Blueprint"}'
    demo_session.patch(target, 'create {palette: "asset.blueprint", ParentClass: "Actor"}', save=True)
    assert loomle(demo_session, "undo").stdout == "deleted: /Game/BP_New\n"
    assert not (demo_session.root / "Content/BP_New.uasset").exists()


def test_staged_patches_replay_after_the_file_changed(demo_session, tmp_path, monkeypatch):
    game = demo_session
    target = game.target("blueprint", asset=DOOR)
    game.patch(target, DESCRIBE)
    with monkeypatch.context() as colleague:
        colleague.setenv("LOOMLE_DATA_DIR", str(tmp_path / "theirs"))
        game.reopened().patch(target, 'set t.BlueprintDescription = "theirs"', save=True)
    assert "changed_on_disk" in loomle(game, "save", status=1).stderr
    patches = loomle(game, "staged").stdout
    assert "Did you mean" in loomle(game, "discard", PACKAGE[:-1], status=1).stderr
    assert loomle(game, "discard", DOOR).stdout == f"discarded: {PACKAGE}\n"
    assert description(game, target) == "theirs"
    loomle(game, "patch", "--save", stdin=patches.encode())
    assert description(game, target) == "Kämpfer"


def test_check_takes_files_folders_and_package_paths(demo_session):
    game = demo_session
    file = game.root / FILE
    (file.parent / "Other").mkdir()
    shutil.copy(file, file.parent / "Other")
    in_folder = len([each for each in file.parent.rglob("*") if each.is_file()])
    for path, count in [(file, 1), (DOOR, 1), (file.parent, in_folder), (PACKAGE.rpartition("/")[0], in_folder)]:
        assert f"packages: {count}, errors: 0" in loomle(game, "check", str(path)).stderr
    assert "holds no package" in loomle(game, "check", "/Game/Nowhere", status=1).stderr

    (file.parent / "Big.uasset").write_text("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n")
    assert "warning package.unchecked" in loomle(game, "check", str(file.parent)).stdout
    file.write_bytes(file.read_bytes()[:-5000])
    assert f"{PACKAGE}: error" in loomle(game, "check", status=1).stdout


def refusal(game, asset):
    before = {file: file.read_bytes() for file in game.root.rglob("*.uasset")}
    target = game.target("blueprint", asset=asset)
    answers = [game.patch(target, DESCRIBE, dry_run=dry, save=True, refused="validation.package_read_only")
               for dry in (True, False)]  # fmt: skip
    assert {file: file.read_bytes() for file in before} == before
    return answers[1].diagnostics[0]


@needs_shared
def test_an_old_package_is_refused_with_the_command_that_resaves_it(session):
    game, package = session("VRExpPluginExample427"), "/Game/VRExpansion/Vive/Testing/Button/ButtonActor"  # of 4.17
    assert f"-run=ResavePackages -Package={package}" in refusal(game, package).suggestion


def test_a_licensee_package_is_refused(demo_session):
    game = demo_session
    data = bytearray((game.root / FILE).read_bytes())
    struct.pack_into("<i", data, 20, 7)
    (game.root / FILE).write_bytes(data)
    assert refusal(game, DOOR).actual == {"reason": "licensee"}


def test_a_package_of_a_newer_engine_is_refused(demo_session):
    game = demo_session
    target, data = game.target("blueprint", asset=DOOR), bytearray((game.root / FILE).read_bytes())
    struct.pack_into("<i", data, 16, 1040)
    (game.root / FILE).write_bytes(data)
    answer = game.patch(target, DESCRIBE, save=True, refused="validation.package_invalid")
    assert answer.diagnostics[0].actual == {"reason": "too_new"}
    assert (game.root / FILE).read_bytes() == data


def test_engine_content_is_refused(demo_session, tmp_path):
    game, content = demo_session, tmp_path / "UE" / "Engine" / "Content"
    content.mkdir(parents=True)
    shutil.copy(game.root / FILE, content)
    game.project.mounts.mount_engine(tmp_path / "UE")
    assert "engine content" in refusal(game, "/Engine/BP_Door").message


@needs_shared
@pytest.mark.parametrize("folder", sorted(CORPUS.glob("p*s/*")), ids=lambda folder: folder.name)
def test_check_finds_no_structural_violation_in_the_corpus(folder, tmp_path):
    from loomle_core.execution.checking import check_packages, packages_at
    from tests.support import Session

    root = folder
    if not list(folder.glob("*.uproject")):
        root = shutil.copytree(folder, tmp_path / "Host/Plugins/Guest").parents[1]
        (root / "Host.uproject").write_text("{}")
    game = Session(root)
    checks = [check for check in game.executor.registry.checks if check.structural]
    with game.workspace() as workspace:
        found = dict(check_packages(workspace, checks, packages_at(workspace, [])))
    assert len(found) == len([file for file in folder.rglob("*") if file.suffix in (".uasset", ".umap")])
    assert [finding for findings in found.values() for finding in findings if finding.severity == "error"] == []
