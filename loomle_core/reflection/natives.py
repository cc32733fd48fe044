"""The native sources as one. It lives as long as the process, and forgets what it merged when a source changes."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

from .config import ConfigFiles
from .flags import FUNC
from .merge import merge
from .model import Definition, Function, Heading
from .redirects import Redirects, redirects_in
from .source import Inputs, Source
from .types import REFERENCES, SIGNATURE_SUFFIX, Type, short_name

if TYPE_CHECKING:
    from .learned.source import LearnedSource

_KINDS_NAMED = {"struct": ("struct",), "enum": ("enum",), "byte": ("enum",)} | dict.fromkeys(
    REFERENCES, ("class", "interface")
)


class NativeSources:
    def __init__(self, inputs: Inputs) -> None:
        self.inputs = inputs
        self._token: tuple[Hashable, Hashable] = None, None
        self._current: Natives | None = None
        self._declared: tuple[Hashable, Natives] | None = None

    @cached_property
    def sources(self) -> Sequence[Source]:
        """The sources, most trusted first."""
        from .catalog import CatalogSource
        from .headers.source import HeaderSource
        from .learned.source import LearnedSource

        headers = HeaderSource(self.inputs)
        return [headers, LearnedSource(self.inputs, declared=headers.get), CatalogSource(self.inputs)]

    @property
    def learned(self) -> LearnedSource:
        return cast("LearnedSource", self.sources[1])

    @property
    def is_in_use(self) -> bool:
        return "sources" in vars(self)

    def current(self, config: ConfigFiles) -> Natives:
        inputs = self.inputs
        redirects = redirects_in(config, inputs.root, inputs.plugin_roots(), inputs.engine_root)
        headers, learned, catalog = (source.refresh() for source in self.sources)
        token = (inputs.release, redirects.lines, headers, catalog), learned
        if self._current is None or token != self._token:
            previous, self._current = self._current, Natives(self.sources, redirects)
            if previous and token[0] == self._token[0]:  # only assets changed, as after every save
                self._current.reuse(previous)
            self._token = token
        return self._current

    def declared(self, config: ConfigFiles) -> Natives:
        """The headers and the catalog alone, which need no look at the project's assets."""
        inputs, (headers, _, catalog) = self.inputs, self.sources
        redirects = redirects_in(config, inputs.root, inputs.plugin_roots(), inputs.engine_root)
        token = inputs.release, redirects.lines, headers.refresh(), catalog.refresh()
        if self._declared is None or token != self._declared[0]:
            self._declared = token, Natives([headers, catalog], redirects)
        return self._declared[1]


class Natives:
    """The merged answers of the native sources, valid until one of them changes."""

    def __init__(self, sources: Sequence[Source], redirects: Redirects) -> None:
        self.sources = sources
        self.redirects = redirects
        self.memo: dict[Hashable, Any] = {}
        self._merged: dict[str, Definition | None] = {}
        self._made: dict[str, tuple[list[Definition], Definition]] = {}

    def reuse(self, previous: Natives) -> None:
        """Keep each merged type whose parts turn out unchanged, provided that bare names still mean the same."""
        if "headings" in vars(previous) and previous.headings == self.headings:
            self._made = previous._made

    def get(self, path: str) -> Definition | None:
        if (key := path.lower()) not in self._merged:
            self._merged[key] = self._merge(path)
        return self._merged[key]

    @cached_property
    def headings(self) -> dict[str, Heading]:
        """Every native type by lower-case path. A parent may still be a bare name."""
        found: dict[str, Heading] = {}
        for source in self.sources:
            for heading in source.headings():
                known = found.get(key := heading.path.lower())
                if known is None:
                    found[key] = heading
                elif known.parent is None or heading.kind == "interface":
                    found[key] = Heading(known.path, heading.kind, known.parent or heading.parent)
        return {key: each for key, each in found.items() if not self._is_old_name(each.path, found)}

    @cached_property
    def by_name(self) -> dict[str, list[Heading]]:
        found: dict[str, list[Heading]] = {}
        for heading in self.headings.values():
            found.setdefault(short_name(heading.path).lower(), []).append(heading)
        return found

    def full_path(self, name: str, kinds: Sequence[str], beside: str = "") -> str:
        """The path for a bare name, or the name itself if no source knows it."""
        if not name or name.startswith("/"):
            return name and self.redirects.path(name)
        found = [each.path for each in self.by_name.get(short_name(name).lower(), ()) if each.kind in kinds]
        if ":" in name:  # a signature that a class declares
            found = [path for path in found if path.lower().endswith(f".{name.lower()}")]
        module = beside.partition(".")[0] + "."
        return next((path for path in found if path.startswith(module)), found[0] if found else name)

    def _is_old_name(self, path: str, known: dict[str, Heading]) -> bool:
        return (new := self.redirects.path(path).lower()) != path.lower() and new in known

    def _merge(self, path: str) -> Definition | None:
        new = self.redirects.path(path)
        # The project's older files show a renamed type under its old name.
        said = (source.get(new) or (source.get(path) if new != path else None) for source in self.sources)
        parts = list(filter(None, said))
        if not parts:
            return None
        known = self._made.get(path)
        if known is None or list(map(id, known[0])) != list(map(id, parts)):
            spelled = parts[0].path if parts[0].path.lower() == new.lower() else new
            known = self._made[path] = parts, merge(spelled, list(map(self._completed, parts)))
        return known[1]

    def _completed(self, part: Definition) -> Definition:
        def typed(member: Any) -> Any:
            if not (member.type.target or member.type.inner):
                return member
            type = self._type(member.type, part.path)
            return member if type == member.type else replace(member, type=type)

        def signed(function: Function) -> Function:
            parameters = tuple(map(typed, function.parameters))
            return function if parameters == function.parameters else replace(function, parameters=parameters)

        classes = _KINDS_NAMED["class"]
        return replace(
            part,
            parent=part.parent and self.full_path(part.parent, classes if part.is_class else (part.kind,), part.path),
            interfaces=tuple(self.full_path(each, classes, part.path) for each in part.interfaces),
            properties=tuple(map(typed, part.properties)),
            functions=tuple(map(signed, part.functions)),
            subobjects=tuple(replace(each, cls=self.full_path(each.cls, classes)) for each in part.subobjects),
        )

    def _type(self, type: Type, beside: str) -> Type:
        if type.inner:
            type = type._replace(inner=tuple(self._type(each, beside) for each in type.inner))
        if not type.target or type.kind == "fieldpath":
            return type
        target = self.full_path(type.target, _KINDS_NAMED.get(type.kind, ("delegate",)), beside)
        if type.kind == "struct" and not target.startswith("/"):
            # In C++ a delegate is named like a struct.
            signature = self.full_path(target + SIGNATURE_SUFFIX, ("delegate",), beside)
            if signature.startswith("/") and (found := next(filter(None, (s.get(signature) for s in self.sources)))):
                is_multicast = any(each.flags & FUNC.MulticastDelegate for each in found.functions)
                return Type("mcdelegate" if is_multicast else "delegate", signature)
        if type.kind == "enum" and any((enum := s.get(target)) and enum.scoped is False for s in self.sources):
            return Type("byte", target)
        return type if target == type.target else type._replace(target=target)
