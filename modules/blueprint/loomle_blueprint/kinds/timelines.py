"""The Timeline node, and the template that is made and removed with it."""

from loomle_blueprint.kinds.base import Undeclared
from loomle_blueprint.kinds.event_index import EventIndex
from loomle_blueprint.kinds.events import InEventGraph
from loomle_blueprint.kinds.pin_specs import PinSpec, gives, takes
from loomle_blueprint.kinds.specs import NodeSpec
from loomle_blueprint.kinds.wire_types import ACTOR_PATH, EXEC, SINGLE, VECTOR_PATH, enum_of, struct_of
from loomle_blueprint.model import Timeline, named
from loomle_blueprint.model.storage import append, take_out
from loomle_core.api import Export, Guid, Properties, property_types

_TRACK_TYPES = {
    "EventTracks": EXEC,
    "FloatTracks": SINGLE,
    "VectorTracks": struct_of(VECTOR_PATH),
    "LinearColorTracks": struct_of("/Script/CoreUObject.LinearColor"),
}


class TimelineNode(InEventGraph):
    """Named `member`, or Timeline_<n>."""

    classes = ("K2Node_Timeline",)
    saved = ("TimelineName", "bAutoPlay", "TimelineGuid", "bLoop", "bReplicated", "bIgnoreTimeDilation")

    def read_spec(self) -> NodeSpec:
        return NodeSpec(self.node.class_name, member=self.get("TimelineName", "Timeline"))

    @property
    def timeline(self) -> Timeline | None:
        return named(self.blueprint.timelines, self.get("TimelineName")) if self.get("TimelineName") else None

    def title(self) -> str:
        return self.spec.member or "Timeline"

    def declare(self) -> list[PinSpec]:
        if self.existing and self.timeline is None:
            raise Undeclared(f"the Timeline {self.spec.member} has no template", missing=True)
        tracks = self.timeline.displayed_tracks if self.timeline else []
        return [
            *map(takes, ("Play", "PlayFromStart", "Stop", "Reverse", "ReverseFromEnd")),
            *(gives("Update"), gives("Finished"), takes("SetNewTime"), takes("NewTime", SINGLE).zeroed()),
            gives("Direction", enum_of("/Script/Engine.ETimelineDirection")),
            *(gives(track.name, _TRACK_TYPES[track.list_name]) for track in tracks),
        ]

    def why_not(self) -> str | None:
        name = "" if self.existing else self.spec.member
        if self.reflection.is_a(self.own_class, ACTOR_PATH) is False:
            return "only an Actor can have a Timeline"
        if name and (not EventIndex(self.blueprint).is_free(name) or self.reflection.property(self.own_class, name)):
            return f"the Blueprint already has something named {name}"
        return super().why_not()

    def create(self) -> None:
        name, guid = self.spec.member or EventIndex(self.blueprint).free_name("Timeline"), Guid.new()
        cls = self.blueprint.generated_class
        assert cls
        properties = Properties.of(
            TimelineGuid=(property_types.GUID, guid),
            VariableName=(property_types.NAME, name),
            DirectionPropertyName=(property_types.NAME, f"{name}__Direction_{guid.hex}".replace(" ", "_")),
            UpdateFunctionName=(property_types.NAME, f"{name}__UpdateFunc"),
            FinishedFunctionName=(property_types.NAME, f"{name}__FinishedFunc"),
        )
        template = cls.package.add_export(
            f"{name}_Template", "/Script/Engine.TimelineTemplate", cls, properties=properties
        )
        for owner in (cls, self.blueprint.export):
            append(owner, "Timelines", template)
        self.store("TimelineName", property_types.NAME, name)
        self.store("TimelineGuid", property_types.GUID, guid)
        self.store("bCanRenameNode", property_types.BOOL, True)

    def dismantle(self) -> None:
        if (timeline := self.timeline) is None:
            return
        package = self.node.package
        for owner in filter(None, (self.blueprint.export, self.blueprint.generated_class)):
            take_out(owner, "Timelines", timeline.export)
        in_use = {track.curve for each in self.blueprint.timelines for track in each.displayed_tracks}
        for curve in {track.curve for track in timeline.displayed_tracks} - in_use:
            if isinstance(curve, Export):
                package.remove_export(curve)
        for tab in list(self.blueprint.get("LastEditedDocuments", ())):
            if tab.get("EditedObject") is timeline.export:  # a soft path from 4.20 on
                take_out(self.blueprint.export, "LastEditedDocuments", tab)
        package.remove_export(timeline.export)
