"""What a sample's project has and the test lacks, declared from the actors that the Editor saved.

A stand-in Blueprint takes its components and their parents from the result, so reading those is not tested.
"""

import re

from loomle_core.api import (
    OBJECT,
    Export,
    Guid,
    Import,
    Package,
    Properties,
    array,
    property_types,
    refs_in,
    struct,
    uasset,
)
from loomle_level.edits.values import BOOKKEEPING
from tests.data.stand_ins import write

_CPP = {"Bool": "bool", "Int": "int32", "Float": "float", "Double": "double", "Name": "FName", "Object": "UObject*"}
_CPP = {f"{kind}Property": text for kind, text in _CPP.items()}
_SCRIPTED = "EComponentCreationMethod::SimpleConstructionScript"


def named_by(actors):
    """The assets and classes of a project that they name, each with the property that does."""
    exports = [each for actor in actors for each in actor.package.subtree(actor)]
    refs = [(ref, tag.name) for each in exports for tag in each.properties for ref in refs_in([tag.value])]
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
    """For the class of each, if it is missing. A child actor's comes first, since its parent's names it."""
    for actor in sorted(actors, key=lambda each: "ParentComponent" not in each.properties):
        if _is_missing(session, actor.class_path):
            home, native = actor.cls.outer.name, actor.package.registry[0].tags.get("ActorMetaDataClass", "")
            if not native.startswith(("/Script/Engine.", "Actor")):
                native = f"/Script/StandIns.{actor.class_name}Base"
                _declare_actor(session, native, [each for each in actors if each.class_path == actor.class_path])
            _create_blueprint(session, home, native)
            if not native.startswith("/Script/StandIns."):
                _add_variables(session, home, actor)
            package = session.saved(home)
            _add_components(package.child(None, actor.class_name), actor)
            _save(session, package)


def _add_variables(session, home, actor):
    lines = []
    for tag in (tag for tag in actor.properties if tag.guid and tag.type.name in _CPP and tag.name.isidentifier()):
        if not (isinstance(tag.value, Export) and tag.value.outer is actor):
            lines += (
                f't.{tag.name} = {{palette: "blueprint.variable", type: "{_CPP[tag.type.name]}"}}',
                f"add t.{tag.name}",
            )
            lines += [f'set t.{tag.name}.PropertyFlags = "Edit"']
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

    natives = {each: template(default, each.name, each, 0x40029) for each in _native_components(actor)}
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
            if child := each.properties.get("ChildActor"):
                outer, cls = node.properties["ComponentTemplate"], package.copy_value(child.cls, actor.package)
                held = package.add_export(child.name.rpartition("_")[0], cls, outer)
                outer.properties.set("ChildActorTemplate", OBJECT, held)
            _add_owned(node.properties["ComponentTemplate"], each)
            if socket := each.properties.get("AttachSocketName"):
                store("AttachToName", property_types.NAME, socket)
            if parent in natives:
                store("ParentComponentOrVariableName", property_types.NAME, parent.name)
            owner, name = (nodes[parent], "ChildNodes") if parent in nodes else (script, "RootNodes")
            owner.properties.set(name, array(OBJECT), [*owner.properties.get(name, ()), node])
    script.properties.set("AllNodes", array(OBJECT), list(nodes.values()))
    _add_bindings(generated, actor)


def _add_bindings(generated, actor):
    def record(*names):
        members = ("ComponentPropertyName", "DelegatePropertyName", "FunctionNameToBind")
        return Properties.of(**{it: (property_types.NAME, name) for it, name in zip(members, names, strict=True)})

    tags = ((each, tag) for each in actor.package.children(actor) for tag in each.properties)
    events = ((each, tag) for each, tag in tags if tag.type.name.startswith("Multicast"))
    bound = [record(each.name, tag.name, it.function) for each, tag in events for it in tag.value if it.object is actor]
    if bound:
        binding = generated.package.add_export("Binding", "/Script/Engine.ComponentDelegateBinding", generated)
        records = array(struct("/Script/Engine.BlueprintComponentDelegateBinding"))
        binding.properties.set("ComponentDelegateBindings", records, bound)
        generated.properties.set("DynamicBindingObjects", array(OBJECT), [binding])


def _add_owned(template, real):
    """The unnamed objects that a struct of a component holds, such as an agent's traits."""
    package, owned = template.package, real.package.children(real)
    copies = {each: package.add_export(each.name, each.class_path, template, flags=0x29) for each in owned}
    for tag in real.properties:
        if isinstance(tag.value, Properties) and copies.keys() & set(refs_in(tag.value)):
            template.properties.set(tag.name, tag.type, uasset.deep_copy(tag.value, lambda it: copies.get(it, it)))


def _native_components(actor):
    return [it for it in actor.package.children(actor) if it.flags & 0x40000 and it.class_path.startswith("/Script/")]


def add_sources(session, actors):
    """For each C++ actor, component and enum that nothing declares."""
    actors, objects, entries = list(actors), {}, {}
    with session.workspace() as workspace:
        for export in (each for actor in actors for each in (actor, *actor.package.children(actor))):
            known = workspace.reflection.get(export.class_path)
            if export.class_path.startswith("/Script/") and (not known or known.origin.source == "learned"):
                objects.setdefault(export.class_path, []).append(export)
                for tag in (tag for tag in export.properties if tag.type.name == "EnumProperty"):
                    if not workspace.reflection.find(tag.type.type_name, ("enum",)):
                        name, _, entry = tag.value.partition("::")
                        entries.setdefault(f"{export.cls.outer.name}.{name}", set()).add(entry)
    for path, names in entries.items():
        _write(session, path, ".h", f"UENUM()\nenum class {{name}} : uint8 {{{{ {', '.join(sorted(names))} }}}};")
    for path, exports in objects.items():
        first = exports[0]
        if first in actors:
            _declare_actor(session, path, exports)
            _write(session, path, ".cpp", "A{name}::A{name}() {{", *_constructor(first), "}}")
        elif "CreationMethod" in first.properties or first.flags & 0x40000:
            is_scene = "AttachParent" in first.properties or first.outer.properties.get("RootComponent") is first
            parent = "CharacterMovement" if first.name == "CharMoveComp" else "Scene" if is_scene else "Actor"
            _declare_class(session, path, "U", f"{parent}Component", exports)


def _constructor(actor):
    for each in _native_components(actor):
        holders = " = ".join(tag.name for tag in actor.properties if tag.value is each) or each.name
        yield f'{holders} = CreateDefaultSubobject<U{each.class_name}>(TEXT("{each.name}"));'


def _declare_actor(session, path, actors):
    is_character = actors[0].package.child(actors[0], "CharMoveComp")
    _declare_class(session, path, "A", "Character" if is_character else "Actor", actors)


def _cpp_type(tag):
    return tag.type.type_name if tag.type.name == "EnumProperty" else _CPP.get(tag.type.name)


def _declare_class(session, path, prefix, parent, exports):
    """With the plain properties that its parent lacks."""
    tags = {tag.name: tag for each in exports for tag in each.properties if tag.name.isidentifier()}
    with session.workspace() as workspace:
        inherited = {each.name for each in workspace.reflection.properties(f"/Script/Engine.{parent}")}
    own = (tag for name, tag in tags.items() if name not in inherited | BOOKKEEPING and _cpp_type(tag))
    own = (tag for tag in own if not (isinstance(tag.value, Export) and "CreationMethod" in tag.value.properties))
    # A stored value differs from the default.
    members = [f"UPROPERTY(EditAnywhere) {_cpp_type(tag)} {tag.name}{' = true' * (tag.value is False)};" for tag in own]
    head = (
        f"UCLASS(Blueprintable, meta=(BlueprintSpawnableComponent))\nclass {prefix}{{name}} : public {prefix}{parent}"
    )
    _write(session, path, ".h", head, "{{", "GENERATED_BODY()", *members, "}};")


def _write(session, path, suffix, *lines):
    module, _, name = path.removeprefix("/Script/").partition(".")
    if not any(session.root.rglob(f"{module}.Build.cs")):
        write(session.root / f"Source/{module}/{module}.Build.cs")
    folder = next(session.root.rglob(f"{module}.Build.cs")).parent
    write(folder / f"{name}{suffix}", f'#include "{name}.generated.h"', *(line.format(name=name) for line in lines))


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
