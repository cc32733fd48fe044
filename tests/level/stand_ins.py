"""What a sample's project has and the test lacks, declared from the actors that the Editor saved.

A stand-in Blueprint takes its components and their parents from the result, so reading those is not tested.
"""

import re

from loomle_core.api import OBJECT, Export, Guid, Import, Package, array, property_types, refs_in, uasset
from tests.data.stand_ins import write, write_header

_VARIABLE_TYPES = {"Int": "int", "Bool": "bool", "Double": "float", "Name": "name", "Str": "string"}
_SCRIPTED = "EComponentCreationMethod::SimpleConstructionScript"


def named_by(actors):
    """The assets and classes of a project that they name, each with the property that does."""
    exports = [each for actor in actors for each in actor.package.subtree(actor)]
    refs = [(ref, tag.name) for each in exports for tag in each.properties for ref in refs_in(tag.value)]
    refs = [(ref, name) for ref, name in [*((each.cls, "") for each in exports), *refs] if isinstance(ref, Import)]
    return {it.path: (it, name) for it, name in refs if not re.match("/Script/|/Engine/|.*:", it.path)}


def _save(session, package):
    file = session.project.mounts.new_file(package.name)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(package.to_bytes())


def _is_missing(session, path):
    with session.workspace() as workspace:
        home = path.partition(".")[0]
        return workspace.reflection.assets.is_mounted(home) and not workspace.exists(home)


def _create_blueprint(session, home, parent):
    create = f'create {{palette: "asset.blueprint", ParentClass: "{parent}"}}'
    session.patch(f'target {{domain: asset, path: "{home}"}}', create, save=True)


def add_assets(session, actors):
    """An empty one of its class, for each asset that a value names."""
    for path, (ref, name) in named_by(actors).items():
        if not (name and _is_missing(session, path)):
            continue
        if ref.class_name == "BlueprintGeneratedClass":
            _create_blueprint(session, ref.outer.name, "GameModeBase" if name == "DefaultGameMode" else "Actor")
        elif ref.class_path.startswith("/Script/") and not ref.class_name.endswith("Class"):
            package = Package.new(ref.outer.name)
            package.add_export(ref.name, ref.class_path, flags=Export.PUBLIC | Export.STANDALONE).tail = None
            _save(session, package)


def add_blueprints(session, actors):
    """For the class of each, if it is missing. Returns the packages made."""
    made = []
    for actor in actors:
        if _is_missing(session, actor.class_path):
            made.append(home := actor.class_path.partition(".")[0])
            is_character = actor.package.child(actor, "CharMoveComp")
            _create_blueprint(session, home, "Character" if is_character else "Actor")
            _add_variables(session, home, [each for each in actors if each.class_path == actor.class_path])
            package = session.saved(home)
            _add_components(package.child(None, actor.class_name), actor)
            _save(session, package)
    return made


def _add_variables(session, home, actors):
    kinds = {tag.name: tag.type.name.removesuffix("Property") for it in actors for tag in it.properties if tag.guid}
    lines = [
        f't.{name} = {{palette: "blueprint.variable", type: "{_VARIABLE_TYPES[kind]}", PropertyFlags: "Edit"}}'
        f"\nadd t.{name}"
        for name, kind in kinds.items()
        if kind in _VARIABLE_TYPES and name.isidentifier()
    ]
    if lines:
        session.patch(f'target {{domain: blueprint, asset: "{home}"}}', *lines, save=True)


def _add_components(generated, actor):
    package, script = generated.package, generated.properties["SimpleConstructionScript"]
    default, nodes = generated.tail.default_object, {}

    def template(outer, name, like, flags):
        export = package.child(outer, name) or package.add_export(name, like.class_path, outer, flags=flags)
        export.cls = package.import_object(like.class_path)
        export.entry.not_for_client, export.entry.not_for_server = like.entry.not_for_client, like.entry.not_for_server
        export.tail = uasset.empty_instances(like.class_path, package.version.engine) or export.tail
        return export

    natives = {it: None for it in actor.package.children(actor) if it.flags & 0x40000 and it.class_path[1] == "S"}
    natives = {each: template(default, each.name, each, 0x40029) for each in natives}
    for real, owner in [(actor, default), *natives.items()]:
        for tag in (tag for tag in real.properties if isinstance(tag.value, Export) and tag.value in natives):
            owner.properties.set(tag.name, OBJECT, natives[tag.value])
    script.properties.remove("RootNodes")
    for each in filter(None, actor.properties.get("BlueprintCreatedComponents", ())):
        if each.properties.get("CreationMethod") == _SCRIPTED and each.class_path.startswith("/Script/"):
            node = nodes[each] = package.add_export(f"Node{len(nodes)}", "/Script/Engine.SCS_Node", script)
            store, parent = node.properties.set, each.properties.get("AttachParent")
            store("ComponentTemplate", OBJECT, template(generated, f"{each.name}_GEN_VARIABLE", each, 0x29))
            store("ComponentClass", OBJECT, node.properties["ComponentTemplate"].cls)
            store("VariableGuid", property_types.GUID, Guid.new(each.name))
            store("InternalVariableName", property_types.NAME, each.name)
            if parent in natives:
                store("ParentComponentOrVariableName", property_types.NAME, parent.name)
            owner, name = (nodes[parent], "ChildNodes") if parent in nodes else (script, "RootNodes")
            owner.properties.set(name, array(OBJECT), [*owner.properties.get(name, ()), node])
    script.properties.set("AllNodes", array(OBJECT), list(nodes.values()))


def add_headers(session, actors):
    """For each module that nothing declares: its added components with their float properties, and its enums."""
    with session.workspace() as workspace:
        find, modules, entries = workspace.reflection.get, {}, {}
        for export in (each for actor in actors for each in actor.package.subtree(actor)):
            module, known = export.class_path.partition(".")[0], find(export.class_path)
            if not module.startswith("/Script/") or (known and known.origin.source != "learned"):
                continue
            declared = modules.setdefault(module.removeprefix("/Script/"), {})
            for tag in (tag for tag in export.properties if tag.type.name == "EnumProperty"):
                if not workspace.reflection.find(tag.type.type_name, ("enum",)):
                    name, _, entry = tag.value.partition("::")
                    listed = ", ".join(entries.setdefault(name, {}) | {entry: 0})
                    entries[name][entry], declared[name] = 0, f"UENUM()\nenum class {name} : uint8 {{ {listed} }};"
            if "CreationMethod" in export.properties:
                declared[export.class_name] = _component_class(export)
    for module, declared in modules.items():
        if declared:
            write_header(session.root, module, *declared.values())


def _component_class(export):
    kinds = {tag.name: tag.type.name.removesuffix("Property") for tag in export.properties}
    members = [f"UPROPERTY(EditAnywhere) float {name};" for name, kind in kinds.items() if kind == "Float"]
    parent = "USceneComponent" if "AttachParent" in kinds else "UActorComponent"
    head = f"UCLASS(meta=(BlueprintSpawnableComponent))\nclass U{export.class_name} : public {parent}"
    return "\n".join([head, "{", "GENERATED_BODY()", *members, "};"])


def add_plugins(session, actors):
    """An empty one for each mount point that a value names."""
    for path in named_by(actors):
        with session.workspace() as workspace:
            is_mounted = workspace.reflection.assets.is_mounted(path.partition(".")[0])
        if not is_mounted:
            folder = session.root / "Plugins" / (name := path.split("/")[1])
            write(folder / f"{name}.uplugin", '{"FileVersion": 3, "CanContainContent": true}')
            (folder / "Content").mkdir(exist_ok=True)


def add_folder(session, map_name, guid, label):
    """The file of a folder that the commit made."""
    name = "ActorFolder_UID_" + guid.hex
    path = f"{map_name}.{map_name.rpartition('/')[2]}:PersistentLevel.{name}"
    package = Package.new(uasset.external_package(map_name, uasset.EXTERNAL_OBJECTS, path))
    tags = {"FolderGuid": guid.hex, "FolderLabel": label}
    package.registry.append(uasset.RegistryRecord(path, "/Script/Engine.ActorFolder", tags))
    _save(session, package)
