"""The asset that a player plays, and the other members of a pose node's struct."""

from typing import Any

from loomle_blueprint.api import Node, WireType, animation, wiring
from loomle_core.api import (
    OBJECT,
    Export,
    Package,
    Pin,
    Properties,
    PropertyType,
    SalError,
    Text,
    Workspace,
    editing,
    fold,
    objects,
    struct,
    uasset,
)
from loomle_graph.animation import forms
from loomle_graph.animation.building import FLOAT, input_pin, store
from loomle_graph.animation.machines import INVALID
from loomle_graph.edits.editing import Patch

_SEQUENCES = ("AnimSequence", "AnimComposite", "AnimStreamable")
_BLEND_SPACES = ("BlendSpace", "BlendSpace1D")
_AIM_OFFSETS = ("AimOffsetBlendSpace", "AimOffsetBlendSpace1D")
_UNCHECKED = "validation.value_unchecked"


def store_member(node: Node, name: str, type: PropertyType, value: Any, default: Any = None) -> None:
    members = node.get("Node") or Properties()
    order = [row.get("PropertyName") for row in node.get("ShowPinForProperties", ())]
    editing.store_tag(members, name, type, value, default, order)
    store(node.export, "Node", struct(forms.struct_path(node.class_name)), members if members.tags else None)


def find_asset(patch: Patch, package: Package, path: object, class_path: str = "") -> uasset.Ref:
    """An asset that can be read, or that the project already names. One of an absent engine needs its `class_path`."""
    if not isinstance(path, str) or not path.startswith("/"):
        raise SalError(INVALID, 'An asset is given by its path, as in "/Game/Animations/Run".')
    workspace = patch.workspace
    name, asset = uasset.split_object_path(path)
    if not workspace.exists(name):
        known = package.find_import(f"{name}.{asset}") or _named_elsewhere(workspace, package, f"{name}.{asset}")
        if known or (class_path and name.startswith("/Engine/") and not workspace.reflection.assets.is_mounted(name)):
            patch.out.warn(_UNCHECKED, f"{name} is not in the project, so it was not checked.")
            return known or package.import_object(f"{name}.{asset}", class_path)
    export = workspace.read(name).child(None, asset)
    if export is None:
        raise SalError("resolution.target_not_found", f"{name} holds no asset {asset}.")
    if export.class_name == "ObjectRedirector":
        raise SalError(INVALID, f"{name} has moved to {workspace.current_name(name)}.")
    return package.import_object(export.path, export.class_path)


def _named_elsewhere(workspace: Workspace, package: Package, path: str) -> uasset.Ref:
    """Another package's import tells the class of an asset that is not checked out."""
    for link in workspace.referencers(path.partition(".")[0]):
        if workspace.exists(link.package) and (found := workspace.read(link.package).find_import(path)):
            return package.import_object(found.path, found.class_path)
    return None


def player_class(asset: uasset.Ref) -> str:
    assert asset
    return forms.BLEND_SPACE_PLAYER if "BlendSpace" in asset.class_name else forms.SEQUENCE_PLAYER


def play(patch: Patch, edit: wiring.Edit, player: Node, asset: uasset.Ref) -> None:
    assert asset
    member = animation.ASSET_MEMBERS[player.class_name]
    blend_spaces = _AIM_OFFSETS if "RotationOffset" in player.class_name else _BLEND_SPACES
    classes = _SEQUENCES if member == "Sequence" else blend_spaces
    if asset.class_name not in classes:
        hint = None
        if asset.class_name == "AnimMontage":
            hint = "A montage plays through a `slot` node."
        elif asset.class_name in (*_SEQUENCES, *_BLEND_SPACES):
            hint = f'In the graph "{player.graph.title}", replace it with a player of the other kind.'
        raise SalError(
            INVALID,
            f"{asset.name} is of the class {asset.class_name}, and this player takes {' or '.join(classes)}.",
            suggestion=hint,
        )
    saved = _readable(patch, asset)
    if saved:
        _require_skeleton(patch, player, saved)
    if pin := objects.named(player.pins, member):
        if pin.links or animation.why_no_value(pin):
            raise SalError(INVALID, f"This player takes its asset from its pin {member}, which is linked or bound.")
        pin.default_object = asset
    store_member(player, member, OBJECT, asset)
    if member == "BlendSpace":
        _fit_axes(player, asset.class_name.endswith("1D"), saved)
    edit.touched[player] = None


def _readable(patch: Patch, ref: uasset.Ref) -> Export | None:
    name = patch.workspace.current_name(ref.path.partition(".")[0]) if ref else ""
    return patch.workspace.read(name).asset if name and patch.workspace.exists(name) else None


def _require_skeleton(patch: Patch, player: Node, asset: Export) -> None:
    own, wanted = asset.properties.get("Skeleton"), player.blueprint.get("TargetSkeleton")
    if not own or not wanted:  # a template has no skeleton
        return

    def key(ref: Any) -> str:
        path = getattr(ref, "path", None) or str(ref)
        return fold(patch.workspace.current_name(path.partition(".")[0]))

    if key(own) == key(wanted):
        return
    message = f"{asset.name} is for the skeleton {own.path}, and this Blueprint for {wanted.path}."
    hint = "Retarget the animation in the Editor."
    if patch.workspace.engine_version >= (5, 0):
        skeletons = {other: _readable(patch, one) for one, other in ((own, wanted), (wanted, own))}
        for other, skeleton in skeletons.items():
            if skeleton and key(other) in map(key, skeleton.properties.get("CompatibleSkeletons", ())):
                return
        hint = "Retarget the animation, or list one skeleton in the other's CompatibleSkeletons, in the Editor."
    raise SalError("validation.skeleton_mismatch", message, suggestion=hint)


def _fit_axes(player: Node, has_one_axis: bool, blend_space: Export | None) -> None:
    axes = (
        {tag.index: tag.value for tag in blend_space.properties if tag.name == "BlendParameters"} if blend_space else {}
    )
    for index, pin in enumerate(objects.named(player.pins, name) for name in "XY"):
        if pin and index in axes:
            pin.display_name = Text.localized(axes[index].get("DisplayName", "None"))
    if second := objects.named(player.pins, "Y"):
        if has_one_axis and second.links:
            raise SalError(
                INVALID, "That blend space has one axis, and the pin Y is linked.", suggestion="`break` it first."
            )
        second.flags = second.flags | Pin.HIDDEN if has_one_axis else second.flags & ~Pin.HIDDEN


def write_setting(edit: wiring.Edit, node: Node, setting: editing.Setting, value: Any) -> None:
    """Where the member has a pin, the pin's value is the one that counts."""
    if pin := objects.named(node.pins, setting.name):
        wiring.set_default(edit, pin, _pin_text(value))
    elif setting.name == "GroupName":
        _join_group(edit, node, setting, value)
    else:
        store_member(node, setting.name, setting.type, value, setting.default)
    edit.touched[node] = None


def _join_group(edit: wiring.Edit, node: Node, setting: editing.Setting, name: str) -> None:
    if node.package.version.engine < (5, 0):
        group = node.get("SyncGroup") or Properties()
        editing.store_tag(group, setting.name, setting.type, name, setting.default, (setting.name, "GroupRole"))
        store(node.export, "SyncGroup", struct("/Script/Engine.AnimationGroupReference"), group if group.tags else None)
        return
    store_member(node, setting.name, setting.type, name, setting.default)
    method = objects.named(forms.SETTINGS[node.class_name], "Method")
    assert method  # a group's name means nothing without it
    write_setting(edit, node, method, method.parse("DoNotSync" if name == setting.default else "SyncGroup"))


def _pin_text(value: object) -> str:
    return str(value) if isinstance(value, bool) else f"{value:f}"


def optional_pins(node: Node) -> dict[str, editing.Setting]:
    """The settings that can be shown as a pin."""
    rows = {row.get("PropertyName") for row in node.get("ShowPinForProperties", ()) if row.get("bCanToggleVisibility")}
    return {each.name: each for each in forms.SETTINGS.get(node.class_name, ()) if each.name in rows}


def expose(edit: wiring.Edit, node: Node, setting: editing.Setting) -> Pin:
    if pin := objects.named(node.pins, setting.name):
        return pin
    type = WireType("bool") if isinstance(setting.default, bool) else FLOAT
    pin = input_pin(edit.kinds, node, setting.name, type, _pin_text(setting.default))
    pin.default_value = _pin_text((node.get("Node") or Properties()).get(setting.name, setting.default))
    rows = {row.get("PropertyName"): row for row in node.get("ShowPinForProperties")}
    rows[setting.name]["bShowPin"] = True
    earlier = list(rows)[: list(rows).index(setting.name)]
    node.pins.insert(sum(each.name in earlier for each in node.pins), pin)
    edit.touched[node] = None
    return pin


def blend_profile(patch: Patch, name: str) -> uasset.Ref:
    """One of the skeleton's, by name."""
    blueprint = patch.opened.graph.blueprint
    skeleton = _readable(patch, blueprint.get("TargetSkeleton"))
    known = skeleton.package.exports if skeleton else blueprint.package.imports
    profiles = {fold(each.name): each for each in known if each.class_name == "BlendProfile"}
    if (found := profiles.get(fold(name))) is None:
        raise SalError(
            INVALID, f"No blend profile `{name}` is known.", supported=[each.name for each in profiles.values()]
        )
    return blueprint.package.copy_value(found, skeleton.package if skeleton else None)
