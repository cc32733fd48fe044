"""Stands in for UnrealEditor-Cmd: runs the script on its command line with a fake `unreal` module.

The module has only what Epic documents and the script needs. Its objects come from the JSON file in STAND_IN_WORLD.
"""

import json
import os
import runpy
import sys
import time
import types
from pathlib import Path

world = json.loads(Path(os.environ["STAND_IN_WORLD"]).read_text("utf-8"))
Path(os.environ["STAND_IN_WORLD"]).with_suffix(".argv").write_text(json.dumps(sys.argv[1:]))


class EnumBase:
    def __init__(self, name):
        self.name = name


class Array(list):
    pass


class Struct:
    def __init__(self, members):
        self.members = members

    def get_editor_property(self, name):
        if name not in self.members:
            raise Exception(f"Property '{name}' is protected and cannot be read")
        value = self.members[name]
        if isinstance(value, dict):
            return EnumBase(value["enum"]) if "enum" in value else Struct(value)
        return Array(value) if isinstance(value, list) else value


class Object(Struct):
    def __init__(self, path):
        super().__init__(dict(world["objects"][path]))
        self.path = path

    def get_path_name(self):
        return self.path


def load_object(outer, name):
    if name == world.get("crashes_on"):
        os._exit(3)
    return Object(name) if name in world["objects"] else None


def compile_blueprint(blueprint):
    if "compiles_to" in blueprint.members:
        blueprint.members["status"] = {"enum": blueprint.members["compiles_to"]}


unreal = sys.modules["unreal"] = types.ModuleType("unreal")
unreal.EnumBase, unreal.Array, unreal.Object, unreal.load_object = EnumBase, Array, Object, load_object
unreal.BlueprintEditorLibrary = types.SimpleNamespace(compile_blueprint=compile_blueprint)

print(world.get("log", ""), flush=True)
time.sleep(world.get("hangs", 0))
if "-run=pythonscript" in sys.argv and not world.get("has_no_python"):
    script = next(each for each in sys.argv if each.startswith("-script=")).removeprefix("-script=")
    runpy.run_path(script, run_name="__main__")
