import json
import sys
from contextlib import nullcontext
from types import SimpleNamespace

import pytest

from loomle_core.reflection.engines import find_engine

GUID = "B488FF40-2787-4A31-B7C7-6FAA0D016157"


def write(file, text, encoding="utf-8"):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(text.encode(encoding))
    return file


def install(root, major=5, minor=6):
    version = {"MajorVersion": major, "MinorVersion": minor, "PatchVersion": 1}
    write(root / "Engine/Build/Build.version", json.dumps(version), "utf-8-sig")
    return root


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    monkeypatch.setenv("PROGRAMDATA", str(tmp_path / "home/ProgramData"))
    return tmp_path / "home"


@pytest.mark.parametrize(
    ("platform", "settings"),
    [("win32", "ProgramData"), ("darwin", "Library/Application Support"), ("linux", ".config")],
)
def test_the_launcher_manifest_names_a_release(tmp_path, home, platform, settings):
    apps = {
        "QuixelBridge_5.6": install(tmp_path / "other", 5, 0),
        "UE_5.5": install(tmp_path / "UE_5.5", 5, 5),
        "UE_5.6": install(tmp_path / "Epic Gämes/UE_5.6"),
    }
    listed = [{"AppName": name, "InstallLocation": str(root)} for name, root in apps.items()]
    manifest = home / settings / "Epic/UnrealEngineLauncher/LauncherInstalled.dat"
    write(manifest, json.dumps({"InstallationList": listed}, ensure_ascii=False), "utf-16")
    engine = find_engine(tmp_path / "Game", "5.6", platform).engine
    assert (engine.root, engine.version) == (apps["UE_5.6"], (5, 6, 1))


@pytest.mark.parametrize(("platform", "settings"), [("darwin", "Library/Application Support"), ("linux", ".config")])
@pytest.mark.parametrize(
    ("key", "association"), [(GUID, f"{{{GUID.lower()}}}"), (f"{{{GUID}}}", GUID), ("UE_5.6", "5.6")]
)
def test_install_ini_names_a_build(tmp_path, home, platform, settings, key, association):
    root = install(tmp_path / "100% source")
    write(home / settings / "Epic/UnrealEngine/Install.ini", f"[Installations]\r\n{key}={root}\r\n\r\n", "utf-8-sig")
    assert find_engine(tmp_path / "Game", association, platform).engine.root == root


def test_the_registry_names_builds_and_releases(tmp_path, monkeypatch):
    built, released = install(tmp_path / "built"), install(tmp_path / "released")
    registry = {
        ("user", r"SOFTWARE\Epic Games\Unreal Engine\Builds"): "builds",
        ("machine", r"SOFTWARE\EpicGames\Unreal Engine"): "releases",
        ("releases", "5.6"): "5.6",
    }
    winreg = SimpleNamespace(
        HKEY_CURRENT_USER="user",
        HKEY_LOCAL_MACHINE="machine",
        OpenKey=lambda *key: nullcontext(registry[key]),
        QueryInfoKey={"builds": (0, 1, 0), "releases": (1, 0, 0)}.get,
        EnumValue=lambda key, index: (f"{{{GUID}}}", str(built), 1),
        EnumKey=lambda key, index: "5.6",
        QueryValueEx=lambda *value: {("5.6", "InstalledDirectory"): (str(released), 1)}[value],
    )
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "winreg", winreg)
        patch.setattr(sys, "platform", "win32")
        found = [find_engine(tmp_path, name, "win32").engine.root for name in (f"{{{GUID}}}", "5.6")]
    assert found == [built, released]


def test_a_project_inside_or_around_an_engine_tree(tmp_path):
    root = install(tmp_path / "Tree")
    assert find_engine(root / "Games/Shooter", "").engine.root == root
    assert find_engine(tmp_path / "Game", "..\\Tree").engine.root == root


@pytest.mark.parametrize("spelling", ["{}", "{}/Engine/", ' "{}" '])
def test_the_variable_overrides(tmp_path, monkeypatch, spelling):
    chosen = install(tmp_path / "Chosen")
    monkeypatch.setenv("LOOMLE_ENGINE_ROOT", spelling.format(chosen))
    assert find_engine(install(tmp_path / "Tree") / "Game", "").engine.root == chosen


def test_a_wrong_variable_is_reported_and_no_other_engine_is_used(tmp_path, monkeypatch):
    monkeypatch.setenv("LOOMLE_ENGINE_ROOT", str(tmp_path / "Nowhere"))
    search = find_engine(install(tmp_path / "Tree") / "Game", "")
    assert search.engine is None
    assert search.problem.startswith(f"LOOMLE_ENGINE_ROOT names {tmp_path / 'Nowhere'}")


@pytest.mark.parametrize("damage", ["", "[", '{"InstallationList": [1, {}]}', "[Installations]\n  x\n y\n=\n"])
def test_damaged_records_mean_no_engine(tmp_path, home, damage):
    write(home / ".config/Epic/UnrealEngineLauncher/LauncherInstalled.dat", damage)
    write(home / ".config/Epic/UnrealEngine/Install.ini", damage)
    search = find_engine(tmp_path, "5.6", "linux")
    assert (search.engine, search.problem) == (None, "")


@pytest.mark.parametrize(
    ("major", "platform", "binary"),
    [
        (5, "win32", "Win64/UnrealEditor-Cmd.exe"),
        (4, "win32", "Win64/UE4Editor-Cmd.exe"),
        (5, "darwin", "Mac/UnrealEditor.app/Contents/MacOS/UnrealEditor"),
        (5, "linux", "Linux/UnrealEditor-Cmd"),
    ],
)
def test_the_editor_command(tmp_path, major, platform, binary):
    engine = find_engine(install(tmp_path, major) / "Game", "").engine
    assert engine.editor_command(platform) is None
    assert write(tmp_path / "Engine/Binaries" / binary, "") == engine.editor_command(platform)
