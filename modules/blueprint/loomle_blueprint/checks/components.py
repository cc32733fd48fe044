"""Rules for the SimpleConstructionScript."""

from collections import Counter
from collections.abc import Iterator

from loomle_blueprint.checks.findings import fault, repeats
from loomle_blueprint.model import Blueprint, Component, Variable
from loomle_core.api import Finding, fold


def check_components(blueprint: Blueprint) -> Iterator[Finding]:
    script = blueprint.construction_script
    if script is None:
        return
    components = blueprint.components
    children = [child for each in components for child in each.get("ChildNodes", ())]
    tree = Counter([*script.properties.get("RootNodes", ()), *children])
    listed = script.properties.get("AllNodes", tree if blueprint.package.legacy else ())  # it came with 4.11
    if tree != Counter(listed) or None in tree or tree.total() > len(tree):
        yield fault("component_tree", script, "AllNodes is not exactly the tree under RootNodes.")
    if not script.properties.get("DefaultSceneRootNode"):
        yield fault("default_root", script, "The default scene root's node is missing.")
    for each in repeats(components, lambda each: each.guid):
        yield fault("component_guid", each.export, f"{each.name} has the Guid of another component.")
    members: list[Variable | Component] = [*blueprint.declarations, *components]
    for named in repeats(members, lambda each: fold(each.name)):
        if isinstance(named, Component):
            yield fault("component_name", named.export, f"Another component or a variable is named {named.name}.")
    for each in components:
        template = each.template
        if not template or template.class_path != each.class_path or template.outer is not blueprint.generated_class:
            message = f"{each.name} needs a template of its class, inside the generated class."
            yield fault("component_template", each.export, message)
        if each.export in children and each.get("ParentComponentOrVariableName", "None") != "None":
            yield fault("component_parent", each.export, f"{each.name} has both an own and an inherited parent.")
