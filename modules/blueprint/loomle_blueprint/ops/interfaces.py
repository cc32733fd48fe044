"""The `invoke` operations on the Blueprint itself: interfaces and overrides."""

from loomle_blueprint.edits.capabilities import why_cannot_hold
from loomle_blueprint.edits.compiled_class import drop_compiled_remainder
from loomle_blueprint.edits.hierarchy import descendants
from loomle_blueprint.edits.interfaces import add_interface, events_of, remove_interface
from loomle_blueprint.edits.losses import LostInheritance
from loomle_blueprint.edits.member_names import member_kind, members_of
from loomle_blueprint.edits.overrides import add_event, add_override, can_be_event, is_placeholder, remove_placeholder
from loomle_blueprint.edits.registry_tags import refresh_interface_tags
from loomle_blueprint.edits.side_effects import listed
from loomle_blueprint.model import Blueprint, Graph, Interface, Node, class_of, class_path, named
from loomle_blueprint.opened import OpenBlueprint
from loomle_blueprint.ops.common import Patch, report
from loomle_core.api import Operations, SalError, fold, reflected, sal, uasset

operations = Operations()

_CODE = "capability.operation_unavailable"


def _why_no_interfaces(patch: Patch, opened: OpenBlueprint) -> str | None:
    return why_cannot_hold(opened.blueprint, "interfaces")


@operations.invoke("ImplementInterface", "Add an interface, and its graphs.", available=_why_no_interfaces)
def implement_interface(patch: Patch, opened: OpenBlueprint, *, Interface: str) -> None:
    blueprint, reflection = opened.blueprint, patch.workspace.reflection
    definition = reflection.require(Interface, ["interface"], _CODE)
    path = definition.path
    if "CannotImplementInterfaceInBlueprint" in definition.meta or definition.name == "Interface":
        raise SalError(_CODE, f"{path} can be implemented only in C++.")
    if reflection.is_a(path, "/Script/Engine.AnimLayerInterface"):
        raise SalError(_CODE, f"{path} declares animation layers, whose graphs only the Editor can make.")
    if reflection.is_a(class_of(blueprint), path):
        raise SalError(_CODE, f"{blueprint.name} already implements {path}, itself or through a parent.")
    if clashes := _clashes(patch, blueprint, path):
        message = f"Functions of {path} have names that are in use."
        raise SalError(_CODE, message, matches=clashes, suggestion="Rename those members first.")
    patch.touch(*add_interface(patch.workspace, blueprint, definition).graphs)
    if not definition.complete:
        message = (
            f"Not every function of {path} is known. Unreal adds the graphs of any others when it loads the asset."
        )
        patch.out.warn("validation.value_unchecked", message)
    patch.opened.has_stale_tags = True
    patch.effect(f"implemented interface: {path}", f"would implement interface: {path}", asked=True)
    report(patch)


def _clashes(patch: Patch, blueprint: Blueprint, interface: str) -> list[str]:
    reflection, own = patch.workspace.reflection, class_of(blueprint)
    names = [each.name for each in reflection.functions(interface)]
    found = [reflection.function(own, name) or reflection.property(own, name) for name in names]
    clashes = [each.path for each in found if each]
    clashes += [
        f"{blueprint.package.name}: {name}" for name in names if blueprint.package.child(blueprint.export, name)
    ]
    for child in descendants(patch.workspace, blueprint):
        members = {} if reflection.is_a(class_of(child), interface) else members_of(child)
        clashes += [f"{child.package.name}: {name}" for name in names if fold(name) in members]
    return listed(clashes)


@operations.invoke(
    "RemoveInterface", "Remove an interface, keeping its functions and events or not.", available=_why_no_interfaces
)
def remove(
    patch: Patch,
    opened: OpenBlueprint,
    *,
    Interface: str,
    bPreserveFunctions: bool,
    force: bool = False,
) -> None:
    workspace, blueprint = patch.workspace, opened.blueprint
    interface = _declared(patch, blueprint, Interface)
    path = class_path(interface.cls)
    if why := next(filter(None, (graph.why_read_only for graph in interface.graphs)), None):
        raise SalError(_CODE, f"{path} cannot be removed: {why}.")
    graphs, events = interface.graphs, events_of(workspace, interface)
    remove_interface(workspace, interface, bPreserveFunctions)
    if not workspace.reflection.is_a(class_of(blueprint), path):
        gone = () if bPreserveFunctions else workspace.reflection.functions(path)
        uses = listed(
            LostInheritance(workspace, blueprint, [path], {fold(each.name): "function" for each in gone}).uses()
        )
        if uses and not force:
            hint = "Deal with those first, or go ahead regardless by adding `force: true`."
            raise SalError(
                _CODE, f"Some nodes need {blueprint.name} to implement {path}.", matches=uses, suggestion=hint
            )
        if uses:
            patch.out.warn("validation.cascade_forced", "Forced: these nodes will not compile.", matches=uses)
    drop_compiled_remainder(workspace, blueprint)
    patch.touch(*graphs)
    counts = f"preserve functions: {sal.format_expr(bPreserveFunctions)}; graphs: {len(graphs)}; events: {len(events)}"
    patch.effect(f"removed interface: {path}; {counts}", f"would remove interface: {path}; {counts}")
    report(patch)


def _declared(patch: Patch, blueprint: Blueprint, name: str) -> Interface:
    """Find an implemented interface. The name in the file is tried first, since the asset may be gone."""
    own = {class_path(each.cls) or "None": each for each in blueprint.interfaces}
    for path, interface in own.items():
        if fold(name) in map(fold, (path, uasset.short_name(path), uasset.short_name(path).removesuffix("_C"))):
            return interface
    reflection = patch.workspace.reflection
    known = reflection.find(name, ["interface"])
    for path, interface in own.items():
        if known and reflection.canonical(path) == known.path:
            return interface
    raise SalError(_CODE, f"{blueprint.name} does not itself implement `{name}`.", supported=list(own))


@operations.invoke(
    "ImplementFunction",
    'Override a parent\'s or an interface\'s function, named as "Class:Name" or just "Name". '
    "One without outputs becomes an event, unless `asFunction`.",
    available=_why_no_interfaces,
)
def implement_function(patch: Patch, opened: OpenBlueprint, *, function: str, asFunction: bool = False) -> None:
    workspace, blueprint = patch.workspace, opened.blueprint
    declared = _overridable(patch, blueprint, function)
    found = _implementation(blueprint, declared)
    if asFunction and can_be_event(declared):
        _require_room_for_a_function(patch, declared, found)
        if isinstance(found, Node):
            remove_placeholder(workspace, found)
            found = None
    if changed := found is None:
        pages = [each for each in blueprint.listed_graphs("UbergraphPages") if not each.why_read_only]
        if pages and can_be_event(declared) and not asFunction:
            found = add_event(workspace, pages[0], declared)
        else:
            interface = next((each for each in blueprint.interfaces if class_path(each.cls) == declared.owner), None)
            found = add_override(workspace, blueprint, declared, interface)
            if interface:
                refresh_interface_tags(blueprint)
        patch.opened.has_stale_tags = True
    assert found
    patch.touch(found)
    if not (changed and patch.dry_run):
        graph = found.graph if isinstance(found, Node) else found
        node = "" if found is graph else f"Node identity: @{found.id}; "
        patch.effect(f"{node}Graph identity: @{graph.id}")
    report(patch, changed)


def _require_room_for_a_function(patch: Patch, declared: reflected.Function, found: Node | Graph | None) -> None:
    owner = patch.workspace.reflection.get(declared.owner)
    if owner and owner.kind == "interface":
        raise SalError(_CODE, f"{declared.name} is of an interface and has no outputs, so it can only be an event.")
    if isinstance(found, Node) and not is_placeholder(found):
        raise SalError(
            _CODE, f"{declared.name} is the event @{found.id} already.", suggestion="Remove that node first."
        )


def _overridable(patch: Patch, blueprint: Blueprint, spelled: str) -> reflected.Function:
    reflection = patch.workspace.reflection
    owner, _, name = spelled.rpartition(":")
    bases = [class_path(blueprint.parent_class), *(class_path(each.cls) for each in blueprint.interfaces)]
    if owner:
        owner = reflection.require(owner, ["class", "interface"], _CODE).path
        if not any(reflection.is_a(base, owner) for base in bases):
            raise SalError(_CODE, f"{owner} is not known to be a parent or an interface of {blueprint.name}.")
    events = [each for base in ([owner] if owner else bases) for each in reflection.functions(base) if each.is_event]
    found = next(filter(None, (reflection.function(base, name) for base in ([owner] if owner else bases))), None)
    # The Editor shows ReceiveBeginPlay as BeginPlay.
    shown = (
        each
        for each in events
        if fold(each.meta.get("DisplayName", "")).replace(" ", "") == fold(name).replace(" ", "")
    )
    found = found if found and found.is_event else next(shown, found)
    if found is None:
        raise reflection.missing_member(owner or bases[0], "function", name, [each.name for each in events], _CODE)
    is_private = found.flags & reflected.FUNC.Private and not found.owner.startswith("/Script/")
    if not found.is_event or is_private:
        raise SalError(_CODE, f"{found.path} cannot be overridden in a Blueprint.")
    return found


def _implementation(blueprint: Blueprint, function: reflected.Function) -> Graph | Node | None:
    key = fold(function.name)
    for graph in blueprint.graphs:
        for node in graph.nodes_of("K2Node_Event"):
            if fold(node.reference("EventReference").name) == key:
                return node
    own = named([*blueprint.listed_graphs("FunctionGraphs"), *blueprint.listed_graphs("ImplementedInterfaces")], key)
    if own and not (own.entry and own.entry.get("bIsEditable")):
        return own
    if kind := member_kind(blueprint, key) or (blueprint.package.child(blueprint.export, key) and "graph"):
        raise SalError(_CODE, f"{blueprint.name} has its own {kind} named {function.name}. Rename that first.")
    return None
