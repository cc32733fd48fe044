"""Async task nodes, whose output pins fire on the delegates of a proxy object."""

from functools import cached_property
from typing import ClassVar

from loomle_blueprint.kinds.base import Undeclared
from loomle_blueprint.kinds.calls import FunctionUser, chosen_class
from loomle_blueprint.kinds.display_names import words
from loomle_blueprint.kinds.objects import exposed_pins
from loomle_blueprint.kinds.parameters import call_pins, listed, native_label, received_pins
from loomle_blueprint.kinds.pin_specs import EXECUTE, THEN, Label, PinSpec, gives
from loomle_blueprint.kinds.specs import NodeSpec
from loomle_blueprint.kinds.wire_types import EXEC, object_of
from loomle_core.api import OBJECT, Pin, array, fold, property_types, reflected


def _outcome(pin: PinSpec) -> PinSpec:
    """Outputs carry a delegate's parameters, and keep no default."""
    label = pin.label or (Label(words(pin.name)) if pin.type == EXEC and pin.name != "then" else None)
    kind = pin.type._replace(
        is_reference=pin.type.is_reference or (pin.type.is_const and pin.type.category != "object")
    )
    return pin._replace(type=kind, label=label, flags=pin.flags & ~Pin.DEFAULT_IGNORED).starting_at("")


class AsyncAction(FunctionUser):
    """`owner` and `member` name the static function that makes the proxy."""

    classes: ClassVar[tuple[str, ...]] = ("K2Node_AsyncAction", "K2Node_LatentOnlineCall")
    saved = ("SpawnParamPins", "ProxyFactoryFunctionName", "ProxyFactoryClass", "ProxyClass")
    always_gives_proxy: ClassVar[bool] = False

    def read_spec(self) -> NodeSpec:
        name = self.get("ProxyFactoryFunctionName", "None")
        return NodeSpec(self.node.class_name, self.path_in("ProxyFactoryClass"), name)

    def title(self) -> str:
        return self.label or self.function_title

    @property
    def class_path(self) -> str:
        """Before 4.25 the plain class was in another module, and online tasks had a class of their own."""
        plain, online = AsyncAction.classes
        if self.existing or self.spec.kind not in (plain, online):
            return super().class_path
        if self.release >= (4, 25):
            return f"{self.module}.{plain}"
        is_online = self.spec.owner.startswith("/Script/OnlineSubsystemUtils.")
        return f"/Script/OnlineBlueprintSupport.{online}" if is_online else f"/Script/Kismet.{plain}"

    @property
    def proxy_class(self) -> str:
        if learned := self.function.meta.get("ProxyClass"):
            return learned
        if returned := self.function.parameter("ReturnValue"):
            return returned.type.target
        raise Undeclared(f"what {self.function.name} returns is not known")

    def declare(self) -> list[PinSpec]:
        if self.function.role == "async":  # learned from a saved node, so its parameters are the node's pins
            saved = call_pins(self.function, self.shows_world_context)
            return [_outcome(pin) if pin.is_output else pin for pin in saved]
        pins = [EXECUTE, THEN]
        exposed = self.definition(self.proxy_class).meta.get("ExposedAsyncProxy")
        if exposed is not None or self.always_gives_proxy:
            pins.append(gives("AsyncTaskProxy", object_of(self.proxy_class), label=Label(exposed or "AsyncTask")))
        outcomes = [each for each in self.reflection.properties(self.proxy_class) if each.type.kind == "mcdelegate"]
        if not outcomes:
            raise Undeclared(f"the delegates of {self.proxy_class} are not known")
        pins += [gives(each.name, label=native_label(each)) for each in outcomes]
        pins += [each.starting_at("") for each in received_pins(self.signature_at(outcomes[0].type.target))]
        hidden = listed(self.function, "HidePin")
        inputs = (each for each in call_pins(self.function, self.shows_world_context) if not each.is_output)
        return pins + [each.flagged(Pin.HIDDEN * (fold(each.name) in hidden)) for each in inputs]

    def why_not(self) -> str | None:
        return "a task works only in an event graph or a macro" if self.graph.type == "GT_Function" else None

    def create(self) -> None:
        self.store("ProxyFactoryFunctionName", property_types.NAME, self.function.name)
        self.store("ProxyFactoryClass", OBJECT, self.records.refer(self.function.owner))
        self.store("ProxyClass", OBJECT, self.records.refer(self.proxy_class))


class GameplayTask(AsyncAction):
    classes: ClassVar[tuple[str, ...]] = ("K2Node_LatentGameplayTaskCall",)
    module: ClassVar[str] = "/Script/GameplayTasksEditor"
    always_gives_proxy = True

    def declare(self) -> list[PinSpec]:
        return [*super().declare(), *self.spawn_pins]

    @property
    def spawn_pins(self) -> list[PinSpec]:
        """A task that spawns an actor has an input for each variable that its class exposes on spawn."""
        hidden = listed(self.function, "HideSpawnParms")
        pins = exposed_pins(self, chosen_class(self.pin("Class"), self.own_class), super().declare())
        return [pin for pin in pins if fold(pin.name) not in hidden]

    def follows(self, pin: Pin) -> bool:
        return fold(pin.name) == "class" and not pin.is_output

    def refresh(self) -> None:
        self.store("SpawnParamPins", array(property_types.NAME), [pin.name for pin in self.spawn_pins], [])


class AbilityTask(GameplayTask):
    classes = ("K2Node_LatentAbilityCall",)
    module = "/Script/GameplayAbilitiesEditor"

    def why_not(self) -> str | None:
        if self.reflection.is_a(self.own_class, "/Script/GameplayAbilities.GameplayAbility") is False:
            return "an ability task works only in a Gameplay Ability"
        return super().why_not()


class FixedTask(AsyncAction):
    """A task node whose factory function is fixed by its class."""

    classes: ClassVar[tuple[str, ...]] = ()
    factory: ClassVar[tuple[str, str]]

    def read_spec(self) -> NodeSpec:
        return NodeSpec(self.node.class_name)

    @cached_property
    def function(self) -> reflected.Function:
        return self.function_in(*self.factory)

    def create(self) -> None:
        pass


class PlayMontage(FixedTask):
    classes = ("K2Node_PlayMontage",)
    module = "/Script/AnimGraph"
    label = "Play Montage"
    factory = ("/Script/AnimGraphRuntime.PlayMontageCallbackProxy", "CreateProxyObjectForPlayMontage")


class AIMoveTo(FixedTask):
    classes = ("K2Node_AIMoveTo",)
    module = "/Script/AIGraph"
    label = "AI MoveTo"
    factory = ("/Script/AIModule.AIBlueprintHelperLibrary", "CreateMoveToProxyObject")
