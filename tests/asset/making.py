"""Targets and projects for the tests of creating and editing assets."""

import json

from tests.support import Session

BLUEPRINT = "/Script/Engine.Blueprint"
WIDGET = "/Script/UMGEditor.WidgetBlueprint"
STATE_TREE = "/Script/StateTreeModule.StateTree"
ACTION = "/Script/EnhancedInput.InputAction"
CONTEXT = "/Script/EnhancedInput.InputMappingContext"


def asset(path, type):
    return f'target {{domain: asset, path: "{path}", type: "{type}"}}'


def empty_project(folder, release="5.6"):
    (folder / "Content").mkdir(parents=True)
    (folder / "Empty.uproject").write_text(json.dumps({"EngineAssociation": release}))
    return Session(folder)


def create(session, path, type, entry, fields=""):
    session.commit(asset(path, type), f'create {{palette: "asset.{entry}"{", " * bool(fields)}{fields}}}')
    return session.saved(path)


def files_of(session):
    return {file: file.read_bytes() for file in session.root.rglob("*") if file.is_file()}
