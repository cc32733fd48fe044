"""Nodes that cast, create or fetch objects."""

from typing import ClassVar

from loomle_blueprint.kinds.base import NodeKind
from loomle_blueprint.kinds.calls import chosen_class
from loomle_blueprint.kinds.display_names import class_title, words
from loomle_blueprint.kinds.editor_only import is_out_of_reach
from loomle_blueprint.kinds.pin_specs import EXECUTE, THEN, Label, PinSpec, gives, takes
from loomle_blueprint.kinds.specs import NodeSpec
from loomle_blueprint.kinds.struct_members import member_default
from loomle_blueprint.kinds.wire_types import (
    ACTOR_PATH,
    ANY_OBJECT,
    BOOLEAN,
    TRANSFORM_PATH,
    WireType,
    enum_of,
    object_of,
    struct_of,
)
from loomle_core.api import OBJECT, NodeTail, Pin, fold, property_types, reflected

_PLAYER_CONTROLLER = object_of("/Script/Engine.PlayerController")


class ClassUser(NodeKind):
    """A node whose `owner` is a class."""

    def why_not(self) -> str | None:
        if is_out_of_reach(self.workspace, self.blueprint, self.spec.owner):
            return f"{self.owner_name} exists only in the Editor, so only an Editor Utility can use it"
        return None


class DynamicCast(ClassUser):
    """`owner` is the class or interface to cast to. `variant` is empty or `pure`."""

    classes: ClassVar[tuple[str, ...]] = ("K2Node_DynamicCast",)
    saved = ("TargetType", "bIsPureCast")
    source: ClassVar[PinSpec] = takes("Object", ANY_OBJECT)

    def read_spec(self) -> NodeSpec:
        tail = self.node.export.tail
        is_pure = self.get("bIsPureCast") or (isinstance(tail, NodeTail) and tail.purity == 0)
        return NodeSpec(self.node.class_name, self.path_in("TargetType"), variant="pure" if is_pure else "")

    def title(self) -> str:
        return f"Cast To {class_title(self.owner_name)}"

    def declare(self) -> list[PinSpec]:
        target = self.definition(self.spec.owner)
        kind = self.source.type._replace(target=target.path)
        if target.kind == "interface" and kind.category == "object":
            kind = kind._replace(category="interface")
        # The pin keeps its name when the class is renamed, or the Editor's language changes.
        existing = self.existing.pins if self.existing else ()
        saved = (pin.name for pin in existing if pin.is_output and pin.type.subcategory_object)
        name = next(saved, None) or f"As{target.meta.get('DisplayName') or words(class_title(self.owner_name))}"
        pins = [self.source, gives(name, kind), gives("bSuccess", BOOLEAN, flags=Pin.HIDDEN * (not self.spec.variant))]
        return pins if self.spec.variant else [EXECUTE, THEN, gives("CastFailed"), *pins]

    def create(self) -> None:
        self.store("TargetType", OBJECT, self.records.refer(self.spec.owner))
        tail = self.node.export.tail
        if isinstance(tail, NodeTail) and tail.purity is not None:
            tail.purity = int(not self.spec.variant)
        else:
            self.store("bIsPureCast", property_types.BOOL, bool(self.spec.variant), False)


class ClassDynamicCast(DynamicCast):
    classes = ("K2Node_ClassDynamicCast",)
    source = takes("Class", WireType("class", "", reflected.OBJECT_CLASS))

    def title(self) -> str:
        return f"{super().title()} Class"


class Constructor(NodeKind):
    """Makes an object of the class on its Class pin, and has an input for each variable that is exposed on spawn."""

    base_class: ClassVar[str]

    def settings(self) -> list[PinSpec]:
        raise NotImplementedError

    def declare(self) -> list[PinSpec]:
        chosen = chosen_class(self.pin("Class"), self.own_class)
        pins = [EXECUTE, THEN, takes("Class", WireType("class", "", self.base_class))]
        pins += [gives("ReturnValue", object_of(chosen or self.base_class)), *self.settings()]
        return pins + exposed_pins(self, chosen, pins)

    def follows(self, pin: Pin) -> bool:
        return fold(pin.name) == "class" and not pin.is_output


def exposed_pins(kind: NodeKind, cls: str, taken: list[PinSpec]) -> list[PinSpec]:
    """An input for each variable of the class that is exposed on spawn, unless the node has a pin of its name."""
    if not cls:
        return []
    kind.definition(cls)
    names = {fold(pin.name) for pin in taken}
    exposed = (each for each in kind.reflection.properties(cls) if _is_exposed(each) and fold(each.name) not in names)
    return [_exposed_pin(kind.reflection, cls, each) for each in exposed]


def _exposed_pin(reflection: reflected.Reflection, cls: str, member: reflected.Property) -> PinSpec:
    pin = takes(member.name, WireType.declared(member.type))
    default = member_default(reflection, cls, member)
    is_reference = pin.type.category in ("object", "class") and not pin.type.container
    return pin.inheriting("None" if is_reference and not default else default)


def _is_exposed(member: reflected.Property) -> bool:
    exposed = member.flags & reflected.CPF.ExposeOnSpawn or member.meta.get("ExposeOnSpawn", "false").lower() != "false"
    return (
        bool(exposed)
        and not member.flags & reflected.CPF.DisableEditOnInstance
        and not member.type.kind.endswith("delegate")
    )


class SpawnActor(Constructor):
    classes = ("K2Node_SpawnActorFromClass",)
    base_class = ACTOR_PATH

    def title(self) -> str:
        pin = self.pin("Class")
        if pin and pin.default_object and not pin.links:
            return f"SpawnActor {words(class_title(pin.default_object.name))}"
        return "SpawnActor" if self.existing else "Spawn Actor from Class"

    def settings(self) -> list[PinSpec]:
        collisions = takes("CollisionHandlingOverride", enum_of("/Script/Engine.ESpawnActorCollisionHandlingMethod"))
        scale = takes("TransformScaleMethod", enum_of("/Script/Engine.ESpawnActorScaleMethod"), flags=Pin.ADVANCED)
        pins = [takes("SpawnTransform", struct_of(TRANSFORM_PATH)), collisions._replace(default="Undefined")]
        if self.release >= (5, 2):
            pins.append(scale._replace(default="MultiplyWithRoot"))
        return [*pins, takes("Owner", object_of(ACTOR_PATH), flags=Pin.ADVANCED)]

    def why_not(self) -> str | None:
        return "a construction script cannot spawn actors" if self.graph.root.name == "UserConstructionScript" else None


class CreateWidget(Constructor):
    classes = ("K2Node_CreateWidget",)
    module = "/Script/UMGEditor"
    label = "Create Widget"
    base_class = "/Script/UMG.UserWidget"

    def settings(self) -> list[PinSpec]:
        return [takes("OwningPlayer", _PLAYER_CONTROLLER)]


class CreateDragDropOperation(Constructor):
    classes = ("K2Node_CreateDragDropOperation",)
    module = "/Script/UMGEditor"
    label = "Create Drag & Drop Operation"
    base_class = "/Script/UMG.DragDropOperation"

    def settings(self) -> list[PinSpec]:
        """Without a class of the author's, it makes the plain operation."""
        return exposed_pins(self, self.base_class, [])


class ConstructObject(Constructor):
    classes = ("K2Node_GenericCreateObject",)
    label = "Construct Object from Class"
    base_class = reflected.OBJECT_CLASS

    def settings(self) -> list[PinSpec]:
        if self.pin("Outer"):  # its name in files of 4.23
            return [takes("Outer", ANY_OBJECT)]
        return [takes("self", ANY_OBJECT, label=Label("Outer"))]


class GetSubsystem(ClassUser):
    """`owner` is the subsystem's class."""

    classes = (
        "K2Node_GetSubsystem",
        "K2Node_GetSubsystemFromPC",
        "K2Node_GetEngineSubsystem",
        "K2Node_GetEditorSubsystem",
    )
    owner_property = "CustomClass"

    def title(self) -> str:
        return f"Get {class_title(self.owner_name)}"

    def declare(self) -> list[PinSpec]:
        result = gives("ReturnValue", object_of(self.spec.owner))
        if self.spec.kind == "K2Node_GetSubsystemFromPC":
            return [takes("PlayerController", _PLAYER_CONTROLLER), result]
        needs_world = self.spec.kind == "K2Node_GetSubsystem" and self.blueprint.type == "BPTYPE_FunctionLibrary"
        return [takes("WorldContext", ANY_OBJECT), result] if needs_world else [result]

    def create(self) -> None:
        self.store("CustomClass", OBJECT, self.records.refer(self.spec.owner))
