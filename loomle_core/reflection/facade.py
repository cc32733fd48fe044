"""`workspace.reflection`: what one request can ask about types."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from ..package import Guid, InvalidValue, Package, PinType, PropertyType, Ref, Release, parse_pin_type
from ..sal.diagnostics import SalError, did_you_mean
from .blueprint_functions import named_only
from .blueprints import Part
from .config import Section
from .conversion import detached_import, fits_pin, from_pin_type, to_pin_type, to_property_type
from .gameplay_tags import GameplayTags
from .hierarchy import Hierarchy
from .merge import merge_property, merge_subobject
from .model import OBJECT_CLASS, Definition, Function, Property, Subobject
from .shorthand import CODE, FORMS, parse_shorthand
from .types import CONTAINERS, SIGNATURE_SUFFIX, Type

_CPP_NAMES = {"byte": "uint8", "int": "int32", "name": "FName", "string": "FString", "text": "FText"}
_CPP_REFERENCES = {
    "object": "{}*",
    "class": "TSubclassOf<{}>",
    "softobject": "TSoftObjectPtr<{}>",
    "softclass": "TSoftClassPtr<{}>",
    "weakobject": "TWeakObjectPtr<{}>",
    "lazyobject": "TLazyObjectPtr<{}>",
    "interface": "TScriptInterface<{}>",
}
_INT64_SINCE = (4, 22)
_OBJECT_CLASSES = {"struct": "ScriptStruct", "enum": "Enum", "byte": "Enum", "delegate": "DelegateFunction"}
_UNSEEN_OBJECT_CLASSES = {"struct": "UserDefinedStruct", "enum": "UserDefinedEnum", "byte": "UserDefinedEnum"}

Member = TypeVar("Member", Property, Function)
Gather = Callable[[Sequence[Definition], dict[str, Member], str], dict[str, Member]]


def _stored_for_ancestors(definition: Definition, ancestors: Sequence[Definition]) -> list[Property]:
    """What assets store for a declared class that does not declare it: an ancestor without headers must."""
    above = ancestors[next(at for at, each in enumerate(ancestors) if each is definition) + 1 :]
    unseen = next((each for each in above if not each.complete and each.path != OBJECT_CLASS), None)
    if not (definition.complete and unseen):
        return []
    learned = (each for part in definition.parts if part.origin.source == "learned" for each in part.properties)
    return [replace(each, owner=unseen.path) for each in learned if not each.flags]


class Reflection(Hierarchy):
    """Members are a class's effective ones: its own, then each ancestor's, the first of a name winning."""

    _gameplay_tags: GameplayTags | None = None
    tags_found: frozenset[str] = frozenset()
    """The gameplay tags that have passed `check_gameplay_tag`."""

    # Members.

    def properties(self, path: str, release: Release | None = None) -> Sequence[Property]:
        """A type's own and inherited properties, in tag order. With `release`, typed as that release stores them."""
        return [self._as_in(each, release) for each in self._properties(path).values()]

    def property(self, path: str, name: str, release: Release | None = None) -> Property | None:
        """Find a property by its stored name, its authored name or a redirect."""
        found = self._properties(path, key := name.lower()).get(key)
        if found is None and (struct := self.get(path, Part.OUTLINE)) and not struct.is_class:
            found = next((each for each in self._properties(path).values() if each.label.lower() == key), None)
        if found is None and (key := self._redirected("property", path, name)):
            found = self._properties(path, key).get(key)
        return found and self._as_in(found, release)

    def functions(self, path: str) -> Sequence[Function]:
        """A class's functions as first declared, with those of its interfaces. Overrides: `get(path).functions`."""
        return list(self._functions(path).values())

    def function(self, path: str, name: str) -> Function | None:
        found = self._functions(path, key := name.lower()).get(key)
        if found is None and (key := self._redirected("function", path, name)):
            found = self._functions(path, key).get(key)
        return found

    def macros(self, path: str) -> Sequence[Function]:
        found = self.get(path, Part.FUNCTIONS)
        return found.macros if found else ()

    def signature(self, delegate: Type | str) -> Function | None:
        """The signature of a delegate type, or at a signature's path."""
        path = delegate if isinstance(delegate, str) else delegate.target
        if (found := self.get(path, Part.OUTLINE)) and found.kind == "delegate" and found.functions:
            return found.functions[0]
        owner, _, name = path.rpartition(":")
        return self.function(owner, name) if owner else None

    def subobjects(self, path: str) -> list[Subobject]:
        """The native default subobjects of a class, each with what subclasses changed."""
        found: dict[str, Subobject] = {}
        for each in reversed(self.ancestors(path, Part.OUTLINE)):
            for own in each.subobjects:
                known = found.get(key := own.name.lower())
                found[key] = replace(merge_subobject(own, known), owner=known.owner) if known else own
        return list(found.values())

    def is_complete(self, path: str) -> bool:
        """Whether every member is known, so that one that is not found is missing rather than unchecked."""
        ancestors = self.ancestors(path, Part.OUTLINE)
        interfaces = [self.get(name, Part.OUTLINE) for name in self.interfaces(path)]
        listed = (each and (each.complete or each.path == OBJECT_CLASS) for each in [*ancestors, *interfaces])
        return self.is_rooted(ancestors) and all(listed)

    def missing_member(self, path: str, noun: str, name: str, names: Sequence[str], code: str) -> SalError:
        """Build the error for a name that is not among `names`."""
        is_complete, near = self.is_complete(path), did_you_mean(name, names)
        advice = " ".join(filter(None, [near, None if is_complete else self.supplier("")]))
        message = f"{path} has no {'' if is_complete else 'known '}{noun} `{name}`."
        return SalError(code, message, suggestion=advice or None)

    def _as_in(self, member: Property, release: Release | None) -> Property:
        """The property as `release` types it. A few engine properties changed their type between releases."""
        if release is None or release == self.inputs.release or not member.owner.startswith("/Script/"):
            return member

        def retyped() -> dict[str, Property]:
            from .catalog import catalog_of

            then, now = (
                {each.name: each for each in found.properties} if found else {}
                for found in (catalog_of(at).get(member.owner) for at in (release, self.inputs.release))
            )
            return {name: each for name, each in then.items() if name in now and now[name].type != each.type}

        old = self.cached(("retyped", member.owner, release), retyped).get(member.name)
        return replace(member, type=old.type, since=old.since, until=old.until) if old else member

    def _properties(self, path: str, only: str = "") -> dict[str, Property]:
        def gather(ancestors: Sequence[Definition], inherited: dict[str, Property], only: str) -> dict[str, Property]:
            for definition in reversed(ancestors):
                own, inherited = {}, dict(inherited)
                for each in named_only(definition.properties, only):
                    above = inherited.get(key := each.name.lower())
                    if above is None or (each.declared and each.role not in ("widget", "animation")):
                        own[key] = each
                    elif not each.declared:  # a saved tag does not say which class declares it
                        inherited[key] = replace(merge_property(each, above), owner=above.owner)
                inherited = own | {key: each for key, each in inherited.items() if key not in own}
                for each in _stored_for_ancestors(definition, ancestors):
                    inherited.setdefault(each.name.lower(), each)
            return inherited

        return self._gathered(path, Part.PROPERTIES, only, gather)

    def _functions(self, path: str, only: str = "") -> dict[str, Function]:
        def gather(ancestors: Sequence[Definition], inherited: dict[str, Function], only: str) -> dict[str, Function]:
            for definition in reversed(ancestors):
                bases = [base for name in definition.interfaces for base in self.ancestors(name, Part.FUNCTIONS, only)]
                inherited = {
                    each.name.lower(): each for base in bases for each in named_only(base.functions, only)
                } | inherited
                own = {}
                for each in named_only(definition.functions, only):
                    above = inherited.get(each.name.lower())
                    if each.role != "override" and (above is None or (each.declared and not each.role)):
                        own[each.name.lower()] = each
                inherited = own | {key: each for key, each in inherited.items() if key not in own}
            return inherited

        return self._gathered(path, Part.FUNCTIONS, only, gather)

    def _gathered(self, path: str, part: Part, only: str, gather: Gather[Member]) -> dict[str, Member]:
        """Collect the members by lower-case name: all, or at least `only`. Native ancestors' members are cached."""
        ancestors = self.ancestors(path, part, only)
        first_native = next((at for at, each in enumerate(ancestors) if each.is_native), len(ancestors))
        authored, native = ancestors[:first_native], ancestors[first_native:]
        inherited = self.cached((part, native[0].path), lambda: gather(native, {}, "")) if native else {}
        if only:
            inherited = {only: inherited[only]} if only in inherited else {}
        return gather(authored, inherited, only)

    def _redirected(self, kind: str, path: str, name: str) -> str:
        if not self.natives.redirects.renames(kind, name):
            return ""
        renamed = (self.natives.redirects.member(kind, each.path, name) for each in self.ancestors(path, Part.OUTLINE))
        return next(filter(None, renamed), "").lower()

    # Types.

    def parse_type(self, text: str) -> Type:
        """Parse a shorthand such as `Actor[]`, or pin type text. Refuses with `validation.type_invalid`."""
        return from_pin_type(self.parse_pin_type(text)) if text.lstrip()[:1] == "(" else parse_shorthand(text, self)

    def parse_pin_type(self, text: str, package: Package | None = None) -> PinType:
        """Parse a type into a pin type for `package`, keeping details such as bIsReference."""
        from .context import ReflectedContext

        if text.lstrip()[:1] != "(":
            return self.pin_type(parse_shorthand(text, self), package)
        try:
            given = parse_pin_type(text, ReflectedContext(self, package))
        except InvalidValue as error:
            raise SalError(CODE, error.message) from error
        type = from_pin_type(given)
        for each in (type, *type.inner):
            self._check_target(each, text)
        found = self.pin_type(type, package)
        if given.category.lower() == found.category != "real":
            found.subcategory = given.subcategory
        return replace(found, is_reference=given.is_reference, is_const=given.is_const)

    def _check_target(self, type: Type, text: str) -> None:
        if type.kind == "unknown":
            raise SalError(CODE, f"`{text[:200]}` has an unknown category.", expected=FORMS)
        wanted = {"struct": ("struct",), "byte": ("enum",)}.get(type.kind, ("class", "interface"))
        needs_one = type.kind in ("struct", "object", "class", "softobject", "softclass", "interface")
        found = self.get(type.target, Part.OUTLINE)
        if (needs_one and not type.target) or (found and found.kind not in (*wanted, "delegate")):
            raise SalError(CODE, f"A type of the category {type.kind} needs a {wanted[0]} as its object.")

    def pin_type(self, type: Type, package: Package | None = None) -> PinType:
        """Convert a type to a pin type for `package`. Its Refs are imported into a Patch's draft, and else detached."""
        if not fits_pin(type):
            raise SalError(CODE, f"A Blueprint cannot hold a value of the type {type.property_text}.")
        if self.inputs.release < _INT64_SINCE and any(each.kind == "int64" for each in (type, *type.inner)):
            raise SalError(CODE, "A Blueprint can hold an int64 only from Unreal 4.22 on.", suggestion="Use int.")
        return to_pin_type(type, self._release_of(package), lambda path, kind: self.reference(path, package, kind))

    def property_type(self, type: Type, package: Package | Release | None = None) -> PropertyType:
        """The type of a tag in that package, or in a file of that release."""

        def guid_of(path: str) -> Guid | None:
            found = None if path.startswith("/Script/") else self.get(path)
            return found.guid if found else None

        return to_property_type(type, self._release_of(package), guid_of)

    def reference(self, path: str, package: Package | None, kind: str = "class") -> Ref:
        """The Ref for a class, struct or enum, as in `pin_type`. `kind` counts only if no source knows the path."""
        if not path.startswith("/"):
            raise SalError(CODE, f"The module of the type `{path}` is not known.", suggestion=self.supplier(path))
        found = self.get(path, Part.OUTLINE)
        if package and (known := package.find(path) or package.find_import(found.path if found else path)):
            return known
        path, kind = (found.path, found.kind) if found else (path, kind)
        if found and found.object_class:
            class_path = found.object_class
        elif path.startswith("/Script/"):
            class_path = f"/Script/CoreUObject.{_OBJECT_CLASSES.get(kind, 'Class')}"
        else:
            class_path = f"/Script/Engine.{_UNSEEN_OBJECT_CLASSES.get(kind, 'BlueprintGeneratedClass')}"
        if class_path.endswith(".UserDefinedStruct"):
            module = "CoreUObject" if self._release_of(package) >= (5, 5) else "Engine"
            class_path = f"/Script/{module}.UserDefinedStruct"
        return self.refer(path, class_path, package)

    def refer(self, path: str, class_path: str, package: Package | None) -> Ref:
        """The Ref for any object whose class is known, as in `pin_type`."""
        if package is None or self.assets.is_shared(package):
            return detached_import(path, class_path)
        return package.import_object(path, class_path)

    def _release_of(self, package: Package | Release | None) -> Release:
        return package.version.engine if isinstance(package, Package) else package or self.inputs.release

    def cpp_text(self, type: Type) -> str:
        """The type as C++ spells it, such as `TArray<AActor*>`."""
        if type.kind in CONTAINERS:
            return f"T{type.kind.title()}<{', '.join(map(self.cpp_text, type.inner))}>"
        if type.is_enum:
            return type.target_name if type.kind == "enum" else f"TEnumAsByte<{type.target_name}>"
        if type.kind in _CPP_REFERENCES:
            prefix = "I" if type.kind == "interface" else "UA"[bool(self.is_a(type.target, "/Script/Engine.Actor"))]
            return _CPP_REFERENCES[type.kind].format(prefix + (type.target_name or "Object"))
        if type.target:
            return "F" + type.target_name.removesuffix(SIGNATURE_SUFFIX)
        return _CPP_NAMES.get(type.kind, type.kind)

    # Config.

    def gameplay_tags(self) -> GameplayTags:
        config = self.assets.config()
        if self._gameplay_tags is None or self._gameplay_tags.config != config:
            self._gameplay_tags = GameplayTags(self, config)
        return self._gameplay_tags

    def check_gameplay_tag(self, tag: str, where: str = "", holder: Package | None = None) -> str | None:
        """Raises InvalidValue unless the project declares it. Returns a warning where that cannot be told."""
        if (doubt := self.gameplay_tags().check(tag, where, holder)) is None and tag not in ("", "None"):
            self.tags_found |= {tag}
        return doubt

    def config_section(self, name: str, section: str) -> Section:
        """A section of the layered ini files of one config (Game, Engine)."""
        inputs, config = self.inputs, self.assets.config()
        return config.read_section(config.layers(name, inputs.root, inputs.plugin_roots(), inputs.engine_root), section)
