"""The fields of states, transitions and pose nodes, and `ExposePin`."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from loomle_blueprint.api import Graph, Node, NodePin, animation, flag_of, wiring
from loomle_core.api import (
    OBJECT,
    Field,
    Guid,
    Operations,
    Properties,
    Request,
    SalError,
    SetValue,
    fold,
    objects,
    property_types,
    sal,
    set_of,
    struct,
)
from loomle_core.api import editing as property_editing
from loomle_graph.animation import forms, machines, players, sharing
from loomle_graph.animation.building import new_pose_node, require_seen, store
from loomle_graph.animation.machines import INVALID
from loomle_graph.animation.removing import remove_rule
from loomle_graph.animation.rule_writing import write_rule
from loomle_graph.animation.settings import AUTOMATIC, FUNCTIONS, NOTIFIES, SETTINGS
from loomle_graph.edits.editing import Patch, editing, subject_of
from loomle_graph.target import OpenGraph

operations = Operations()

Setting = property_editing.Setting
Writer = Callable[[Patch, Node, Any], None]
"""Takes a value, or None for `reset`."""

_PLAYER_PLACE = (-320, 0)


@operations.fields(on=Node)
def animation_fields(request: Request[OpenGraph], node: Node) -> Iterator[Field]:
    if request.opened.why_read_only or not node.graph.animation_role:
        return

    def field(name: str, type: str, write: Writer, resets: bool = True) -> Field:
        patch: Any = request

        def run(steps: sal.Steps, value: sal.Expr | None = None) -> None:
            if value is None and not resets:
                raise SalError(INVALID, f"`{name}` needs a value.")
            write(patch, node, value)
            for other in sharing.blend_sharers(node) if name in sharing.BLEND else ():
                sharing.copy_tags(node, other, sharing.BLEND)
                patch.effect(f"shares its blend with: {animation.transition_title(other.export)}")

        return Field(name, type, run, run if resets else None)

    name = node.class_name
    if "AnimState" in name or "AnimGraphNode" in name:
        yield Field("EnabledState", why="Unreal runs an animation node regardless, so unlink or remove it")
    if name in (*animation.STATES, animation.MACHINE):
        yield field("name", "text", _rename, False)
    if name in (animation.STATE, animation.CONDUIT):
        yield field("entry", "true", _start_in, False)
    if name in (animation.TRANSITION, animation.CONDUIT):
        yield field("rule", "Python expression", _set_rule)
    if name == animation.ALIAS:
        yield field("states", "[state, ...]", _set_aliased)
    if name == animation.STATE:
        yield field("animation", "asset", _animate_state, False)
        if node.package.version.engine >= (5, 3):
            yield from (field(each, "function name", partial(_set_function, each)) for each in FUNCTIONS)
    if member := animation.ASSET_MEMBERS.get(name):
        yield from (field(each, "asset", set_asset, False) for each in ("animation", member))
    if name == animation.TRANSITION:
        yield from (field(each, "state", partial(_join, each == "to"), False) for each in ("from", "to"))
        yield field("CustomBlendCurve", "CurveFloat", _set_curve)
        yield field("BlendProfile", "name", _set_profile)
        yield field("SharedRulesName", "text", _share_rule)
        yield field("SharedCrossfadeName", "text", _share_blend)
    for notify in NOTIFIES.get(name, ()):
        yield field(notify, "notify name", partial(_set_notify, notify))
    for setting in (*SETTINGS.get(name, ()), *forms.SETTINGS.get(name, ())):
        type = " | ".join(setting.choices) or setting.type.name.removesuffix("Property")
        if node.package.version.engine < setting.since:
            yield Field(setting.name, type, why="no real file shows it before Unreal {}.{}".format(*setting.since))
        else:
            yield field(setting.name, type, partial(_set, setting))


def text_of(patch: Patch, value: sal.Expr, what: str) -> str:
    if isinstance(text := patch.plain(value), str):
        return text
    raise SalError(INVALID, f"{what} is text, in quotes.")


def _set(setting: Setting, patch: Patch, node: Node, given: sal.Expr | None) -> None:
    value = setting.default if given is None else setting.parse(patch.plain(given))
    if setting.name == "CrossfadeDuration" and value < 0:
        raise SalError(INVALID, "`CrossfadeDuration` cannot be negative.")
    if node.class_name not in forms.SETTINGS:
        store(node.export, setting.name, setting.type, value, setting.default)
        return
    if pin := objects.named(node.pins, setting.name):
        patch.opened.named_pins.given.add(pin.ref)
    with editing(patch) as edit:
        players.write_setting(edit, node, setting, value)


def _rename(patch: Patch, node: Node, value: sal.Expr) -> None:
    machines.rename(node, text_of(patch, value, "A name"))


def _start_in(patch: Patch, state: Node, value: sal.Expr) -> None:
    if flag_of(value, "entry"):
        with editing(patch) as edit:
            machines.start_in(edit, state)
    elif machines.first_state(state.graph) is state.export:
        raise SalError(INVALID, "A machine needs a first state.", suggestion="Set `entry` to true on another one.")


def _join(is_target: bool, patch: Patch, transition: Node, value: sal.Expr) -> None:
    with editing(patch) as edit:
        machines.join(edit, transition, machines.state_given(patch, value), is_target=is_target)


def _set_rule(patch: Patch, node: Node, value: sal.Expr | None) -> None:
    is_constant = value is None or isinstance(value, bool)
    write_rule(patch, node, str(bool(value)) if is_constant else text_of(patch, value, "A rule"))
    if value is not None and node.properties.remove(AUTOMATIC):
        patch.effect(f"{AUTOMATIC} is off, since it would override the rule")
    for other in sharing.rule_sharers(node):
        patch.effect(f"shares its rule with: {animation.transition_title(other.export)}")


def _set_aliased(patch: Patch, alias: Node, value: sal.Expr | None) -> None:
    if not isinstance(value, list | tuple | None):
        raise SalError(INVALID, "`states` is a list of states.")
    states = dict.fromkeys(machines.state_given(patch, each).export for each in value or ())
    if any(each.class_name != animation.STATE for each in states):
        raise SalError(INVALID, "An alias stands for states, not for conduits or other aliases.")
    store(alias.export, "AliasedStateNodes", set_of(OBJECT), SetValue(list(states)) if states else None)


def set_asset(patch: Patch, player: Node, value: sal.Expr) -> None:
    usual = "/Script/Engine.AnimSequence" if animation.ASSET_MEMBERS[player.class_name] == "Sequence" else ""
    with editing(patch) as edit:
        players.play(patch, edit, player, players.find_asset(patch, player.package, patch.plain(value), usual))


def _animate_state(patch: Patch, state: Node, value: sal.Expr) -> None:
    """Change the asset of its only player, or give an empty state a player."""
    graph, edit = machines.inner_graph(state), wiring.Edit(patch.opened.kinds)
    asset, result = players.find_asset(patch, state.package, patch.plain(value)), machines.result_pin(graph)
    used = [each for each in graph.nodes_of(*animation.ASSET_MEMBERS) if animation.linked_nodes(each.export, True)]
    if not result.links:
        require_seen(players.player_class(asset), graph)
        used = [new_pose_node(edit.kinds, graph, players.player_class(asset), _PLAYER_PLACE)]
        edit.link(used[0].pins[-1], result)
        if used[0].class_name == forms.BLEND_SPACE_PLAYER:
            patch.effect(f"link the axes of {graph.name}.player in that state's graph; they are 0 until then")
    if len(used) != 1:
        hint = f'Set it on one of them, in the graph "{state.graph.name}.{graph.name}".'
        raise SalError(INVALID, f"{graph.name} has {len(used)} players.", suggestion=hint)
    players.play(patch, edit, used[0], asset)


def _set_function(name: str, patch: Patch, state: Node, value: sal.Expr | None) -> None:
    result = Node.holding(machines.result_pin(machines.inner_graph(state)))
    reference = called = None
    if value is not None:
        function = _node_function(state, text_of(patch, value, "A function's name"))
        reference = patch.opened.kinds.of(result).records.member(function.name, guid=function.guid, on_self=True)
        called = Properties.of(FunctionName=(property_types.NAME, function.name))
    store(result.export, name, struct("/Script/Engine.MemberReference"), reference)
    players.store_member(result, name, struct("/Script/Engine.AnimNodeFunctionRef"), called)


def _node_function(node: Node, name: str) -> Graph:
    function = objects.named(node.blueprint.listed_graphs("FunctionGraphs"), name)
    entry = function.entry if function else None
    inputs = [getattr(pin.type.subcategory_object, "name", "") for pin in entry.pins[1:]] if entry else []
    is_safe = entry and (entry.get("MetaData") or Properties()).get("bThreadSafe")
    if not (function and is_safe and inputs == ["AnimUpdateContext", "AnimNodeReference"]):
        hint = "It must be thread safe, and take an AnimUpdateContext and an AnimNodeReference."
        raise SalError(INVALID, f"This Blueprint has no function `{name}` that a state can call.", suggestion=hint)
    return function


def _set_curve(patch: Patch, transition: Node, value: sal.Expr | None) -> None:
    curve = None if value is None else players.find_asset(patch, transition.package, patch.plain(value))
    if curve and curve.class_name != "CurveFloat":
        raise SalError(INVALID, f"{curve.name} is of the class {curve.class_name}, not CurveFloat.")
    store(transition.export, "CustomBlendCurve", OBJECT, curve)


def _set_profile(patch: Patch, transition: Node, value: sal.Expr | None) -> None:
    profile = None if value is None else players.blend_profile(patch, text_of(patch, value, "A blend profile's name"))
    if transition.package.version.engine < (5, 6):
        store(transition.export, "BlendProfile", OBJECT, profile)
    else:
        wrapper = Properties.of(BlendProfile=(OBJECT, profile)) if profile else None
        store(transition.export, "BlendProfileWrapper", struct("/Script/Engine.BlendProfileInterfaceWrapper"), wrapper)


def _set_notify(name: str, patch: Patch, node: Node, value: sal.Expr | None) -> None:
    notify = "" if value is None else text_of(patch, value, "A notify's name")
    event = Properties.of(NotifyName=(property_types.NAME, notify))
    if node.package.version.engine >= (4, 25):
        event.set("Guid", property_types.GUID, Guid.new(name))
    store(
        node.export, name, struct("/Script/Engine.AnimNotifyEvent"), event if fold(notify) not in ("", "none") else None
    )


def _share_rule(patch: Patch, transition: Node, value: sal.Expr | None) -> None:
    if not (name := "" if value is None else text_of(patch, value, "A name")):
        if sharing.rule_sharers(transition):
            patch.effect("it has an empty rule of its own now")
        sharing.unshare_rule(patch.opened.kinds, transition)
    elif unused := sharing.share_rule(transition, name):
        remove_rule(patch, transition.graph, unused)


def _share_blend(patch: Patch, transition: Node, value: sal.Expr | None) -> None:
    if name := "" if value is None else text_of(patch, value, "A name"):
        sharing.share_blend(transition, name)
    else:
        sharing.unshare_blend(transition)


@operations.invoke(
    "ExposePin",
    "Show a player's setting, such as PlayRate, as a pin.",
    on=Node,
    available=lambda request, node: (
        request.opened.why_read_only or (None if players.optional_pins(node) else "it is no animation player")
    ),
    outputs=["pin"],
    files_only=True,
)
def expose_pin(patch: Patch, node: Node, *, name: str) -> dict[str, NodePin]:
    settings = players.optional_pins(node)
    if (setting := objects.named(settings.values(), name)) is None:
        raise SalError("validation.operation_arguments_invalid", f"`{name}` cannot be a pin.", supported=list(settings))
    with editing(patch) as edit:
        return {"pin": subject_of(players.expose(edit, node, setting))}
