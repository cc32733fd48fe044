import json
import os

import pytest

from loomle_core.project.project import Project, project_id
from loomle_core.sal.diagnostics import SalError
from tests.shared import CORPUS, needs_shared


def write(file, text="{}"):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8")
    return file


def refusal(path):
    with pytest.raises(SalError) as caught:
        Project.at(path)
    assert caught.value.code == "project.not_found"
    diagnostic = caught.value.diagnostics[0]
    return f"{diagnostic.message} {diagnostic.suggestion}"


@pytest.mark.skipif(os.name == "nt", reason="POSIX roots")
@pytest.mark.parametrize(
    ("root", "expected"),
    [
        ("/srv/games/Harbor", "413a461828186a7a"),
        ("/srv/games/./old/../Harbor/", "413a461828186a7a"),
        ("/srv/games/Hafenstraße", "ef77da8127972573"),
    ],
)
def test_the_id_is_the_one_a_bridge_publishes(root, expected):
    assert project_id(root) == expected


def test_a_project_is_found_by_its_folder_its_file_or_anything_inside(tmp_path):
    uproject = write(tmp_path / "Mein Spiel" / "Größe.UPROJECT")
    write(uproject.parent / "._Größe.uproject")
    (uproject.parent / "Backup.uproject").mkdir()
    inner = write(uproject.parent / "Content" / "A" / "B.uasset")
    for project in (Project.at(uproject.parent), Project.at(str(uproject)), Project.containing(inner)):
        assert (project.root, project.uproject, project.name) == (uproject.parent, uproject, "Größe")
    assert Project.containing(tmp_path) is None


def test_the_nearest_project_contains_a_path(tmp_path):
    write(tmp_path / "Outer.uproject")
    write(tmp_path / "Samples" / "Inner.uproject")
    assert Project.containing(tmp_path / "Samples" / "Content").name == "Inner"


def test_what_is_not_a_project_is_refused_with_the_cause(tmp_path):
    game = write(tmp_path / "Game" / "Game.uproject").parent
    assert "does not exist" in refusal(tmp_path / "Nowhere")
    assert f"projects inside it: {game}" in refusal(tmp_path)
    assert f"inside the project {game}" in refusal(write(game / "Content" / "A.uasset"))
    assert "NUL" in refusal("a\0b")
    second = write(game / "Old.uproject")
    assert "Game.uproject, Old.uproject" in refusal(game)
    assert Project.at(second).name == "Old"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_a_descriptor_is_read_as_people_save_it(tmp_path, encoding):
    text = '\r\n{\r\n\t"EngineAssociation": "5.6",\r\n\t"Description": "Größe,]\t\\",}",\r\n\t"Modules": [1,],\r\n}\r\n'
    (tmp_path / "A.uproject").write_bytes(text.encode(encoding))
    project = Project.at(tmp_path)
    assert project.descriptor == {"EngineAssociation": "5.6", "Description": 'Größe,]\t",}', "Modules": [1]}
    assert (project.engine_association, project.descriptor_problem) == ("5.6", None)


@pytest.mark.parametrize("text", ["", "[]", "<<<<<<< HEAD\n{}", "[" * 100_000], ids=len)
def test_a_damaged_descriptor_is_named_and_the_project_still_opens(tmp_path, text):
    project = Project.at(write(tmp_path / "A.uproject", text))
    assert (project.descriptor, project.engine_association, project.plugins) == ({}, "", [])
    assert project.descriptor_problem.startswith("A.uproject cannot be read")


def test_plugins_are_found_wherever_unreal_looks(tmp_path):
    root = tmp_path / "Game"
    write(root / "Game.uproject", json.dumps({"AdditionalPluginDirectories": ["..\\Shared", "Missing", 7, "a\0"]}))
    write(root / "Plugins" / "GameFeatures" / "Folder" / "Boats.uplugin", '{"CanContainContent": true}')
    write(root / "Plugins" / "GameFeatures" / "Folder" / "Samples" / "Hidden.uplugin")
    write(root / "mods" / "Hats" / "Hats.UPlugin")
    write(tmp_path / "Shared" / "Tools" / "Tools.uplugin")
    (root / "Plugins" / "Loop").symlink_to(root / "Plugins")
    plugins = Project.at(root).plugins
    assert [(each.name, each.root.name) for each in plugins] == [
        ("Boats", "Folder"),
        ("Hats", "Hats"),
        ("Tools", "Tools"),
    ]
    assert plugins[0].descriptor == {"CanContainContent": True}


@needs_shared
def test_every_corpus_project_opens_with_all_its_plugins():
    for root in (CORPUS / "projects").iterdir():
        project = Project.at(root)
        assert "FileVersion" in project.descriptor
        assert {each.uplugin for each in project.plugins} == set(root.rglob("*.uplugin"))
        assert all("FileVersion" in each.descriptor for each in project.plugins)
