"""What a declaration demands of a value beyond its type."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ..package import (
    Export,
    Import,
    InstancedStruct,
    InvalidValue,
    MapValue,
    PackageError,
    Properties,
    Release,
    SetValue,
    SoftPath,
    leaves,
)
from .blueprints import Part
from .context import ReflectedContext
from .flags import CPF
from .hierarchy import CLASSES
from .model import Property
from .types import CLASS_REFERENCES, REFERENCES, Type, short_name

_NUMBER = re.compile(r"\s*([+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)f?\s*")


class Unfit(InvalidValue):
    """A value of the right type that its property does not allow."""


def why_unavailable(member: Property, release: Release) -> str | None:
    """Why a file of this release must not be given a value for it."""
    if member.is_deprecated:
        return "it is deprecated"
    if member.since and member.since > release:
        return "it came with Unreal {}.{}, and this file is from {}.{}".format(*member.since, *release)
    if member.until and member.until < release:
        return "Unreal {}.{} was the last to have it".format(*member.until)
    return None


class Constraints:
    """Checks what an edit changed. What was there before is left alone, even where it breaks a rule."""

    def __init__(self, context: ReflectedContext) -> None:
        self.context = context
        self.reflection = context.reflection
        self.doubts: list[str] = []
        """What could not be checked, in sentences."""

    def checked(self, value: Any, old: Any, type: Type, member: Property, where: str) -> Any:
        """The value, with a soft reference to a Blueprint's class spelled out. Raises Unfit."""
        if value == old and value is not None:
            return value
        if type.kind == "optional":
            return value if value is None else self.checked(value, old, type.element, member, where)
        if type.kind in REFERENCES:
            return self._reference(value, old, type, member, where)
        if type.kind == "struct" and type.target_name in ("GameplayTag", "GameplayTagContainer"):
            for tag in sorted(_tags_in(value) - _tags_in(old)):
                self.doubts += filter(None, [self.reflection.check_gameplay_tag(tag, where)])
            return value
        match value:
            case int() | float():
                _check_range(value, member, where)
            case Properties():
                return self._struct(value, old, type.target, member, where)
            case InstancedStruct(struct=Import() | Export() as struct):
                base = member.meta.get("BaseStruct", "")
                if base.startswith("/") and self.reflection.is_a(struct.path, base) is False:
                    raise Unfit(where, f"{struct.path} does not derive from {base}")
                before = old.value if isinstance(old, InstancedStruct) else None
                return replace(
                    value, value=self.checked(value.value, before, Type("struct", struct.path), member, where)
                )
            case list() if type.kind == "array":
                return list(self._elements(value, old, type.element, member, where))
            case SetValue():
                return replace(value, elements=list(self._elements(value, old, type.element, member, where)))
            case MapValue() if type.kind == "map":
                before = old if isinstance(old, MapValue) else MapValue()
                keys = self._elements(value, before, type.inner[0], replace(member, meta={}, flags=0), where)
                items = (self.checked(v, before.get(k), type.element, member, f"{where}[{k}]") for k, v in value.pairs)
                return replace(value, pairs=list(zip(keys, items, strict=True)))
        return value

    def _elements(self, values: Any, old: Any, type: Type, member: Property, where: str) -> Iterator[Any]:
        before = list(old) if isinstance(old, list | SetValue | MapValue) else []
        kept = set(map(id, before))  # also those that only changed places
        for at, value in enumerate(values):
            replaced = before[at] if at < len(before) else None
            is_kept = value is not None and id(value) in kept
            yield value if is_kept else self.checked(value, replaced, type, member, f"{where}[{at}]")

    def _struct(self, value: Properties, old: Any, path: str, owner: Property, where: str) -> Properties:
        tags = []
        for tag in value:
            before = old.tag(tag.name, tag.index) if isinstance(old, Properties) else None
            member, inner = self.reflection.property(path, tag.name, self.context.release), f"{where}.{tag.name}"
            if before and before.value == tag.value:
                tags.append(tag)
                continue
            if member and (why := why_unavailable(member, self.context.release)):
                raise Unfit(inner, why)
            # An old file lists such a member, but only an empty value loses nothing when Unreal skips it.
            for dropped in self.context.dropped(path) if tag.value and not member else ():
                if dropped.name == tag.name and (why := why_unavailable(dropped, self.reflection.inputs.release)):
                    raise Unfit(inner, why)
            if isinstance(tag.value, float) and short_name(path).startswith("Vector"):
                _check_range(tag.value, owner, inner)
            new = self.checked(tag.value, before and before.value, member.type, member, inner) if member else tag.value
            tags.append(replace(tag, value=new))
        return Properties(tags)

    def _reference(self, value: Any, old: Any, type: Type, member: Property, where: str) -> Any:
        if not value:
            if old and member.flags & (CPF.NoClear | CPF.NonNullable):
                raise Unfit(where, "it cannot be None")
            return value
        wants_class = type.kind in CLASS_REFERENCES
        if isinstance(value, SoftPath):
            if wants_class and (found := self.reflection.find(str(value), CLASSES)):
                value = SoftPath.parse(found.path)
            path, cls = str(value), self._class_of_soft(value, where)
        else:
            path, cls = value.path, value.class_path
        if cls is None:
            return value
        if wants_class and not cls.endswith("Class"):
            raise Unfit(where, f"{path} is a {short_name(cls)}, not a class")
        held_class = isinstance(old, Import) and old.class_name.endswith("Class")
        if held_class and not type.target and cls.endswith("Blueprint"):
            raise Unfit(where, f"it holds a class, so write {path}_C")
        self._check_class(path, path if wants_class else cls, type.target, member, where)
        return value

    def _class_of_soft(self, path: SoftPath, where: str) -> str | None:
        if self.reflection.assets.is_mounted(path.package):
            try:
                if export := self.context.asset(str(path)):
                    return export.class_path
            except PackageError:
                return None
            self.doubts.append(f"{where}: the project has no object {path}.")
        found = self.reflection.get(str(path), Part.OUTLINE)
        return "/Script/CoreUObject.Class" if found and found.is_class else None

    def _check_class(self, path: str, cls: str, declared: str, member: Property, where: str) -> None:
        def named(key: str) -> list[str]:
            names = member.meta.get(key, "").replace(",", " ").split()
            return [self.reflection.natives.full_path(name, CLASSES) for name in names]

        is_a = self.reflection.is_a
        subject = path if path == cls else f"{path}, a {short_name(cls)},"
        for base in filter(None, [declared, *named("MetaClass"), *named("MustImplement")]):
            if (fits := is_a(cls, base)) is False:
                raise Unfit(where, f"{subject} is not a {base}")
            if fits is None:
                self.doubts.append(f"{where}: whether {subject} is a {base} is not known.")
        exact = member.meta.get("ExactClass", "false").lower() != "false"
        allowed = named("AllowedClasses")
        if allowed and not any(
            cls.lower() == base.lower() if exact else is_a(cls, base) is not False for base in allowed
        ):
            raise Unfit(where, f"{subject} is not among the allowed classes", allowed)
        if any(is_a(cls, base) for base in named("DisallowedClasses")):
            raise Unfit(where, f"{subject} is of a class that it does not allow")


def _tags_in(value: Any) -> set[str]:
    return {leaf for leaf in leaves(value) if isinstance(leaf, str)}


def _check_range(value: float, member: Property, where: str) -> None:
    for key, sign, word in (("ClampMin", -1, "at least"), ("ClampMax", 1, "at most")):
        if match := _NUMBER.fullmatch(member.meta.get(key, "")):
            limit = float(match[1])
            # A 32-bit 0.1 is a little more than 0.1.
            slack = abs(limit) * 1e-7 if isinstance(value, float) else 0
            if (value - limit) * sign > slack:
                raise Unfit(where, f"it must be {word} {match[1]} ({key}), not {value:g}")
