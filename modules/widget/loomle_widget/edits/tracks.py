"""Setting and removing the keys of an animation."""

from bisect import bisect

from loomle_core.api import Export, Properties, editing, fold, property_types, sal
from loomle_widget.edits import sequencer
from loomle_widget.edits.dependents import drop_target
from loomle_widget.edits.tree_edit import NEEDS_TEXT_GATHERING, TreeEdit, invalid
from loomle_widget.keys import COMPLETION_MODE, MASK, PLAYBACK_RANGE, SECTION_RANGE, TrackChange, choose, seconds
from loomle_widget.model import Animation, Widget, bindings_on
from loomle_widget.model.animations import EXCLUSIVE, OPEN, SELF, FrameRange, Track
from loomle_widget.model.classes import USER_WIDGET, WIDGET
from loomle_widget.model.track_kinds import ANIMATABLE, COLOR, TRANSFORM, VISIBILITY, ChannelPath

_SCENE_ORDER = ("Possessables", "ObjectBindings")
_AFTER_CHANNELS = ("EvalOptions", "Easing", "SectionRange", "bIsLocked", "Signature")
_TYPES = {COLOR: ("LinearColor", "SlateColor"), TRANSFORM: ("WidgetTransform",), VISIBILITY: ("ESlateVisibility",)}


def set_tracks(edit: TreeEdit, animation: Animation, widget: Widget | None, steps: sal.Steps, value: sal.Expr) -> None:
    """Without a Widget, of the User Widget itself. `steps` start with the property."""
    if not steps:
        if not isinstance(value, sal.ObjectExpr):
            raise invalid("Name the property to animate.", supported=list(animatable(edit, widget)))
        for name, each in value.fields.items():
            set_tracks(edit, animation, widget, (name,), each)
        return
    name, declarer = _property(edit, widget, str(steps[0]))
    change = TrackChange(ANIMATABLE[name].kind)
    change.read((), steps[1:], value)
    last_key = _last_key(animation)
    if track := _find(animation, widget, name):
        _require_writable(track)
    elif not change.keys:
        raise invalid(f"{animation.name} has no keys for {name} yet.", suggestion="Give the keys first.")
    else:
        track = _add_track(edit, animation, widget, name, declarer)
        for binding in bindings_on(widget) if widget else ():
            if fold(binding.property_name) == fold(name):
                message = f"{name} is also bound to {binding.source}. The game can follow only one of the two."
                edit.patch.out.warn("validation.value_overridden", message)
    _apply(track, change)
    _fit_length(edit, animation, last_key)
    if change.range:
        _store_range(track, change.range)
    else:
        _cover(track, [key.time for keys in change.keys.values() for key in keys])
    _changed(edit, animation)


def reset_tracks(edit: TreeEdit, animation: Animation, name: str, steps: sal.Steps) -> None:
    """Remove some channels of a track, the track, or all the tracks of the Widget `name`."""
    targets = animation.targets_named(name)
    tracks = [each for each in animation.tracks_of(*targets) if not steps or _drives(each, str(steps[0]))]
    if not (tracks if steps else targets):
        animated = [each.property_path for each in animation.tracks_of(*targets)]
        what = ".".join(map(str, (name, *steps[:1])))
        raise invalid(f"{animation.name} does not animate {what}.", supported=animated or None)
    for track in tracks:
        if not steps[1:] or not _reset_part(track, steps[1:]):
            for record in (each for target in targets for each in animation.in_scene("ObjectBindings", target)):
                record["Tracks"] = [each for each in record["Tracks"] if each is not track.export]
            edit.package.remove_export(track.export)
    parents = {each.get("ParentGuid") for each in _scene(animation).properties.get("Possessables", ())}
    for target in targets:
        if not animation.tracks_of(target) and target["AnimationGuid"] not in parents:  # its Slot's tracks need it
            drop_target(animation, target)
    _changed(edit, animation)


def set_range(edit: TreeEdit, animation: Animation, played: FrameRange | None) -> None:
    """None: up to the last key."""
    if played and OPEN in (played.LowerKind, played.UpperKind):
        raise invalid("An animation needs a start and an end.")
    (edit.fixed_lengths.add if played else edit.fixed_lengths.discard)(animation)
    _resize(animation, played or FrameRange(Upper=_last_key(animation)))
    _warn_of_late_keys(edit, animation)
    _changed(edit, animation)


def animatable(edit: TreeEdit, widget: Widget | None) -> dict[str, str]:
    """The properties that it has and that a track can drive, each with the class that declares it."""
    reflection, found = edit.classes.reflection, {}
    is_user_widget = widget is None or not widget.class_path.startswith("/Script/")
    owners = [widget.class_path if widget else USER_WIDGET, WIDGET]
    if widget and is_user_widget and reflection.is_a(widget.class_path, USER_WIDGET) is None:
        owners.append(USER_WIDGET)
    for name, (kind, _, only_of) in ANIMATABLE.items():
        member = next(filter(None, (reflection.property(owner, name) for owner in owners)), None)
        # A Blueprint's variable may have the same name.
        is_native = member and member.owner.startswith("/Script/") and only_of in ("", member.owner)
        if member and is_native and member.type.target_name in _TYPES.get(kind, ("",)):
            found[name] = member.owner
    return found


def _property(edit: TreeEdit, widget: Widget | None, given: str) -> tuple[str, str]:
    known = animatable(edit, widget)
    if name := next((each for each in known if fold(each) == fold(given)), None):
        return name, known[name]
    message = f"Loomle knows no track for `{given}` of {widget.name if widget else 'the User Widget'}."
    raise invalid(message, supported=list(known), suggestion="Animate any other property in the Editor.")


def _drives(track: Track, name: str) -> bool:
    return fold(track.property_path) == fold(name)


def _find(animation: Animation, widget: Widget | None, name: str) -> Track | None:
    tracks = animation.tracks_of(*animation.targets_named(widget.name if widget else SELF))
    if (found := [each for each in tracks if _drives(each, name)])[1:]:
        raise invalid(f"{animation.name} has {len(found)} tracks for {name}.", suggestion="`reset` it first.")
    return found[0] if found else None


def _require_writable(track: Track) -> None:
    if why := track.why_read_only:
        message = f"The {track.export.class_name} of {track.property_path} is read-only: {why}."
        raise invalid(message, suggestion="Change it in the Editor, or `reset` the whole track first.")


def _scene(animation: Animation) -> Export:
    if animation.scene is None:
        raise invalid(f"{animation.name} has no MovieScene.", suggestion="Remove it, and make it again.")
    return animation.scene


def _add_track(edit: TreeEdit, animation: Animation, widget: Widget | None, name: str, declarer: str) -> Track:
    kind, package, scene = ANIMATABLE[name].kind, edit.package, _scene(animation)
    if package.version.engine in kind.unseen_in and not package.find_import(kind.track_class):
        message = (
            f"{name} cannot be animated: no known file shows how Unreal {package.version} saves a {kind.stem}Track."
        )
        raise invalid(message, suggestion="Add one such track to this asset in the Editor. Loomle can then add more.")
    if scene.properties.get("TickResolution"):
        raise invalid(f"{animation.name} has a tick resolution of its own, so its tracks are read-only.")
    targets = animation.targets_named(widget.name if widget else SELF)
    bindings = [each for target in targets for each in animation.in_scene("ObjectBindings", target)]
    binding = bindings[0] if bindings else _add_target(edit, animation, widget)
    track = Track(sequencer.new_track(scene, name, declarer), animation)
    binding["Tracks"] = [*binding["Tracks"], track.export]
    _store_range(track, animation.range.closed)
    package.flags |= NEEDS_TEXT_GATHERING
    return track


def _add_target(edit: TreeEdit, animation: Animation, widget: Widget | None) -> Properties:
    cls, scene = widget.export.cls if widget else edit.tree.blueprint.generated_class, _scene(animation)
    if cls is None:
        raise invalid("This Blueprint has no generated class.", suggestion="Compile it in the Editor first.")
    name = widget.name if widget else f"{cls.name}_0"
    target, possessable, binding = sequencer.target_records(edit.package, name, cls, is_root=widget is None)
    later = [tag.name for tag in animation.properties if tag.name != "MovieScene"]
    animation.properties.setdefault("AnimationBindings", sequencer.TARGETS, [], before=later).append(target)
    later = [tag.name for tag in scene.properties if tag.name not in _SCENE_ORDER]
    lists = (
        ("ObjectBindings", sequencer.OBJECT_BINDINGS, binding),
        ("Possessables", sequencer.POSSESSABLES, possessable),
    )
    for list_name, list_type, record in lists:
        records = scene.properties.setdefault(list_name, list_type, [], before=["ObjectBindings", *later])
        # Newer releases keep both lists in the order of their Guids.
        guids = [each.get("Guid", each.get("ObjectGuid")).hex for each in records]
        records.insert(bisect(guids, target["AnimationGuid"].hex), record)
    return binding


def _apply(track: Track, change: TrackChange) -> None:
    stored, kind = track.section.properties, track.kind
    order = list(kind.channels.values())
    for path, keys in change.keys.items():
        place = kind.channels[path]
        if (channel := stored.tag(*place)) is None:
            earlier = order[: order.index(place)]
            at = sum(each.name == "TransformMask" or (each.name, each.index) in earlier for each in stored)
            stored.tags.insert(at, channel := sequencer.new_channel(track.package, kind, place))
        sequencer.store_keys(track.package, kind, channel, keys)
    _store_mask(track, [*track.played_channels, *change.keys] if change.mask is None else change.mask)
    if change.completion_mode:
        sequencer.store_completion_mode(track.section, change.completion_mode)


def _store_mask(track: Track, played: list[ChannelPath]) -> None:
    stored, channels = track.section.properties, track.kind.channels
    bits = sum(1 << bit for bit, path in enumerate(channels) if path in played)
    mask = None if set(played) == channels.keys() else Properties.of(Mask=(property_types.UINT32, bits))
    order = ["TransformMask", *(tag.name for tag in stored)]
    editing.store_tag(stored, "TransformMask", sequencer.TRANSFORM_MASK, mask, order=order)


def _reset_part(track: Track, steps: sal.Steps) -> bool:
    """False if no key is left."""
    _require_writable(track)
    kind, played = track.kind, track.range
    if fold(str(steps[0])) == fold(SECTION_RANGE):
        played = track.top.range.closed
    elif fold(str(steps[0])) == fold(COMPLETION_MODE):
        sequencer.store_completion_mode(track.section, None)
    elif fold(str(steps[0])) == fold(MASK):
        _store_mask(track, list(kind.channels))
    else:
        path: ChannelPath = ()
        for step in steps:
            path = (*path, choose(step, kind.members(path), "part of this track"))
        for channel, tag in kind.channels.items():
            if channel[: len(path)] == path:
                track.section.properties.remove(*tag)
    _store_range(track, played)
    return bool(track.times)


def _store_range(track: Track, played: FrameRange) -> None:
    stored = track.section.properties
    editing.store_tag(
        stored, SECTION_RANGE, sequencer.FRAME_RANGE, played._asdict(), FrameRange()._asdict(), _AFTER_CHANNELS
    )
    sequencer.sign_track(track.export, track.section, played)


def _cover(track: Track, times: list[int]) -> None:
    """Stretch the section over new keys, or they would not play."""
    played = track.range
    if times and played.LowerKind != OPEN and min(times) < played.Lower:
        played = played._replace(Lower=min(times))
    if times and played.UpperKind != OPEN and max(times) > played.Upper:
        played = played.closed._replace(Upper=max(times))
    _store_range(track, played)


def _last_key(animation: Animation) -> int:
    return max([0, *(time for track in animation.writable_tracks for time in track.times)])


def _fit_length(edit: TreeEdit, animation: Animation, old_last: int) -> None:
    """It grows to hold its keys. One that ended with its last key also shrinks with it."""
    played, last = animation.range, _last_key(animation)
    if animation in edit.fixed_lengths:
        if last > old_last:
            _warn_of_late_keys(edit, animation)
        return
    all_tracks = [*animation.tracks_of(*animation.all_targets), *animation.unbound_tracks]
    followed = old_last in (played.Upper, played.closed.Upper) and len(all_tracks) == len(animation.writable_tracks)
    if last > max(old_last, played.closed.Upper) or (followed and played.Lower < last < old_last):
        _resize(animation, played.closed._replace(Upper=last))


def _resize(animation: Animation, played: FrameRange) -> None:
    """Sections that lasted the whole animation still do."""
    for track in animation.writable_tracks:
        if track.range == animation.range.closed != played.closed:
            _store_range(track, played.closed)
    stored = played._replace(UpperKind=EXCLUSIVE, Upper=played.closed.Upper + 1)._asdict()
    later = ("DisplayRate", "EditorData", "Signature")
    _scene(animation).properties.set(PLAYBACK_RANGE, sequencer.FRAME_RANGE, stored, before=later)


def _warn_of_late_keys(edit: TreeEdit, animation: Animation) -> None:
    if (last := _last_key(animation)) > animation.range.Upper:
        message = f"{animation.name} ends before its key at {seconds(last)} s. Set its {PLAYBACK_RANGE}, or reset it."
        edit.patch.out.warn("validation.key_out_of_range", message)


def _changed(edit: TreeEdit, animation: Animation) -> None:
    sequencer.sign(_scene(animation), animation.export)
    edit.changed_animations.add(animation)
