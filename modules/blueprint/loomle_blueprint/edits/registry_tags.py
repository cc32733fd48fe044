"""The registry tags that follow a Blueprint's source. The Editor reads them without loading the asset."""

from loomle_blueprint.edits.hierarchy import native_ancestor
from loomle_blueprint.model import Blueprint, Interface, ancestors
from loomle_core.api import Object, Workspace, reflected, uasset

_SETTINGS = ("BlueprintCategory", "BlueprintDescription", "BlueprintDisplayName", "BlueprintNamespace")
_MAY_BE_DATA_ONLY = ("Blueprint", "GameplayAbilityBlueprint", "LevelScriptBlueprint")
_ALWAYS_WITH_CODE = ("BPTYPE_Interface", "BPTYPE_FunctionLibrary", "BPTYPE_MacroLibrary")
_IDLE_NODES = ("K2Node_FunctionEntry", "K2Node_CallParentFunction")


def refresh_tags(workspace: Workspace, blueprint: Blueprint) -> None:
    """Recompute the tags that count variables, components and logic."""
    replicated = sum(
        bool(each.get("PropertyFlags", 0) & reflected.CPF.Net) for each in blueprint.get("NewVariables", ())
    )
    write_tags(
        blueprint,
        IsDataOnly=str(is_data_only(blueprint)),
        NumReplicatedProperties=str(replicated),
        BlueprintComponents=str(sum(len(each.components) for each in ancestors(workspace, blueprint))),
    )


def refresh_setting_tags(blueprint: Blueprint) -> None:
    imported = ",".join(f'"{name}"' for name in blueprint.get("ImportedNamespaces", ()))
    write_tags(blueprint, ImportedNamespaces=f"({imported})", **{name: blueprint.get(name, "") for name in _SETTINGS})


def refresh_parent_tags(workspace: Workspace, blueprint: Blueprint) -> None:
    release, parent = blueprint.package.version.engine, blueprint.parent_class
    if parent:
        write_tags(blueprint, ParentClass=_typed(parent.class_path, parent.path, release))
        write_tags(blueprint, ParentClassPackage=parent.path.partition(".")[0])  # up to 4.20
    if native := native_ancestor(workspace, blueprint):
        write_tags(blueprint, NativeParentClass=_typed("/Script/CoreUObject.Class", native, release))


def refresh_interface_tags(blueprint: Blueprint) -> None:
    release = blueprint.package.version.engine
    listed = ",".join(_interface_text(each, release) for each in blueprint.interfaces)
    for record in blueprint.package.registry:
        # The class's record has the tag only while there is something to list.
        if release >= (5, 0) and "ModuleName" in record.tags:
            record.tags.pop("ImplementedInterfaces", None)
            record.tags |= {"ImplementedInterfaces": f"({listed})"} if listed else {}
        elif "ImplementedInterfaces" in record.tags:
            record.tags["ImplementedInterfaces"] = f"({listed})" if listed else ""


def write_tags(blueprint: Blueprint, **tags: str) -> None:
    """Set those of the tags that the file has. Which it has depends on its version and kind."""
    for record in blueprint.package.registry:
        record.tags |= {name: value for name, value in tags.items() if name in record.tags}


def is_data_only(blueprint: Blueprint) -> bool:
    """Whether it only overrides its parent's defaults."""
    if blueprint.export.class_name not in _MAY_BE_DATA_ONLY or blueprint.type in _ALWAYS_WITH_CODE:
        return False
    lists = ("NewVariables", "ImplementedInterfaces", "Timelines", "MacroGraphs", "ComponentTemplates")
    if any(blueprint.get(name) for name in lists) or not all(each.is_default_root for each in blueprint.components):
        return False
    pages = blueprint.listed_graphs("UbergraphPages")
    if len(pages) > 1 or any(node.is_enabled for page in pages for node in page.nodes):
        return False
    return all(
        graph.name == "UserConstructionScript" and all(node.class_name in _IDLE_NODES for node in graph.nodes)
        for graph in blueprint.listed_graphs("FunctionGraphs")
    )


def _typed(class_path: str, path: str, release: uasset.Release) -> str:
    return f"{class_path if release >= (5, 1) else uasset.short_name(class_path)}'{path}'"


def _interface_text(interface: Interface, release: uasset.Release) -> str:
    def nested(target: Object) -> str:
        if release >= (5, 3):
            return f'"{_typed(target.class_path, target.path, release)}"'
        return _typed(target.class_path, f'"{target.path}"', release)

    members = [f"Interface={nested(interface.cls)}"] if interface.cls else []
    if graphs := ",".join(nested(graph.export) for graph in interface.graphs):
        members.append(f"Graphs=({graphs})")
    return f"({','.join(members)})"
