"""A node's values, and the tags that the Editor derives from them."""

from collections.abc import Collection, Mapping
from typing import Any

from loomle_behaviortree.model import conditions
from loomle_behaviortree.model.blackboard import SELECTOR, VALUE_OR_KEY, Key, selectors
from loomle_behaviortree.model.runtime import LAST_TAGS
from loomle_behaviortree.model.tree import RUNTIME, Decorator, Node
from loomle_core.api import (
    INT,
    Export,
    Properties,
    PropertyType,
    Request,
    SalError,
    Values,
    Workspace,
    array,
    editing,
    fold,
    matching,
    property_types,
    reflected,
    sal,
    uasset,
)

DERIVED = (
    *("TreeAsset", "ParentNode", "Children", "Services", "UberGraphFrame"),
    *("CachedDescription", "OperationType", "ObservedKeyNames", "bStopOnOverlapNeedsUpdate"),
)
_CONDITION_ORDER = (
    *("IntValue", "FloatValue", "StringValue", "CachedDescription", "OperationType", "NotifyObserver"),
    *("BasicOperation", "ArithmeticOperation", "TextOperation", "BlackboardKey", "FlowAbortMode", *LAST_TAGS),
)
_INVALID = "validation.field_value_invalid"


class NodeValues(Values):
    """A key is written as its name, and a value that could come from a key as the value itself."""

    def __init__(self, request: Request[Any], node: Node, workspace: Workspace) -> None:
        assert node.instance
        super().__init__(request, node.instance, workspace=workspace)
        self.node = node
        if not self.reflection.is_a(self.owner, node.base):
            self.assume_base(node.base)

    def is_editable(self, member: reflected.Property) -> bool:
        return member.name not in DERIVED and super().is_editable(member)

    def assign(self, member: reflected.Property, steps: sal.Steps, tree: Any) -> bool:
        is_scalar = isinstance(tree, str | int | float) and not str(tree).startswith("(")
        if is_scalar and not steps and member.type.target_name == SELECTOR:
            if tree == "None" and self.owner.startswith("/Script/"):
                return self.clear(member)
            tree = {"SelectedKeyName": tree}
        elif is_scalar and not steps and member.type.target_name.startswith(VALUE_OR_KEY):
            self.clear(member)  # a key would override the value
            tree = {"DefaultValue": tree}
        changed = super().assign(member, steps, tree)
        if isinstance(held := self.stored.get(member.name), Properties):
            # A selector's defaults are its owner's business, so an unset one must not get the struct's.
            held.tags[:] = [tag for tag in held if not _is_unset_selector(tag)]
        return changed

    def unset_keys(self) -> list[str]:
        """Those that the project's own classes declare."""
        members = (each for each in self.properties if each.type.target_name == SELECTOR and self.is_editable(each))
        own = (each for each in members if not each.owner.startswith(f"{RUNTIME}.") and not self.why_read_only(each))
        held = {each.name: self.effective(each).value or {} for each in own}
        return [name for name, value in held.items() if value.get("SelectedKeyName", "None") == "None"]

    def printed(self, tag: uasset.Tag) -> object:
        """None for a struct with no members, which the Editor saves for some unset keys."""
        value = self.plain(tag)
        if isinstance(value, dict) and tag.type.type_name == SELECTOR:
            return value.get("SelectedKeyName")
        if isinstance(value, dict) and tag.type.type_name.startswith(VALUE_OR_KEY):
            return value if value.get("Key", "None") != "None" else value.get("DefaultValue")
        return {name: each for name, each in value.items() if each != {}} if isinstance(value, dict) else value


def _is_unset_selector(tag: uasset.Tag) -> bool:
    return tag.type.type_name == SELECTOR and tag.value.get("SelectedKeyName") in ("None", "")


def complete(values: NodeValues, keys: Mapping[str, Key] | None, written: Collection[str]) -> None:
    """Write what follows from a node's values. `written` are the properties that the Patch set."""
    node, instance = values.node, values.node.instance
    assert instance
    if values.context.release < (5, 5) and values.find_exact("bStopOnOverlapNeedsUpdate"):
        # While it is true, loading overwrites the two reach tests.
        order = [*values.order, "BlackboardKey", *LAST_TAGS]
        editing.store_tag(instance, "bStopOnOverlapNeedsUpdate", property_types.BOOL, False, True, order)
    if conditions.is_condition(values.workspace, instance) and {"BlackboardKey", *conditions.TEST_FIELDS} & {*written}:
        _complete_condition(values.workspace, node, keys, written)
    if isinstance(node, Decorator) and values.reflection.is_a(values.owner, f"{RUNTIME}.BTDecorator_BlueprintBase"):
        _observe_keys(values, instance)
    tags = instance.properties.tags
    tags.sort(key=lambda tag: LAST_TAGS.index(tag.name) if tag.name in LAST_TAGS else -1)


def _observe_keys(values: NodeValues, instance: Export) -> None:
    mode = values.effective("FlowAbortMode").value
    own = [each.key() for each in selectors(instance) if each.struct == SELECTOR]
    names = own if mode and not mode.endswith("None") else []
    order = ("ObservedKeyNames", "bInverseCondition", "FlowAbortMode", *LAST_TAGS)
    editing.store_tag(instance, "ObservedKeyNames", array(property_types.NAME), names, order=order)


def _complete_condition(
    workspace: Workspace, node: Node, keys: Mapping[str, Key] | None, written: Collection[str]
) -> None:
    instance = node.instance
    assert instance
    if keys is None:
        raise SalError(_INVALID, f"{node.label}: its test depends on the key's type, and the Blackboard is missing.")
    key = conditions.tested_key(instance, keys)
    if key is None:
        return  # a fault of its own
    used = conditions.fields_for(key)
    if not used:
        raise SalError(_INVALID, f"{node.label}: how a key of type {key.type} is tested is not known.")
    for name in conditions.TEST_FIELDS:
        if name in written and name in instance.properties and name not in used:
            message = f"{node.label}: a test of the {key.type} key `{key.name}` ignores `{name}`."
            raise SalError(_INVALID, message, supported=list(used))
    if len(used) == 3:
        _match_entry(workspace, node, key, written)
    store_test(workspace, instance, key)


def _match_entry(workspace: Workspace, node: Node, key: Key, written: Collection[str]) -> None:
    """An enum's entry is stored by value and by name."""
    instance, enum = node.instance, conditions.enum_of(workspace, key)
    assert instance
    name, number = instance.properties.get("StringValue", ""), instance.properties.get("IntValue", 0)
    by_name = "StringValue" in written and bool(name)
    entries = [each for each in enum.entries if each.value is not None] if enum else []
    if not entries:
        if by_name and (number or "IntValue" in written or not enum or not enum.entries):
            return
        message = f"{node.label}: the entries of the enum of `{key.name}` are not known."
        raise SalError(_INVALID, message, suggestion="Give both `StringValue` and `IntValue`.")
    for entry in entries:
        if fold(name) in (fold(entry.name), fold(entry.label)) if by_name else entry.value == number:
            _store(instance, "IntValue", INT, entry.value)
            _store(instance, "StringValue", property_types.STR, entry.name)
            return
    labels = [each.label or each.name for each in entries]
    message = f"{node.label}: the enum of `{key.name}` has no entry `{name if by_name else number}`."
    raise SalError(_INVALID, message, supported=labels, suggestion=matching.did_you_mean(name, labels))


def store_test(workspace: Workspace, instance: Export, key: Key) -> None:
    if test := conditions.test_of(workspace, instance, key):
        _store(instance, "CachedDescription", property_types.STR, test.description)
        _store(instance, "OperationType", property_types.BYTE, test.operation_type)


def _store(instance: Export, name: str, type: PropertyType, value: object) -> None:
    editing.store_tag(instance, name, type, value, order=_CONDITION_ORDER)
