"""What an actor's class gives each instance: its components, and the archetypes that they differ from."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import takewhile
from typing import Any

from loomle_core.api import ClassTail, Export, Guid, Workspace, fold, reflected, uasset
from loomle_level.model.constructors import Step, constructor_steps, own_header

ENGINE = "/Script/Engine."
ACTOR, COMPONENT, SCENE_COMPONENT = f"{ENGINE}Actor", f"{ENGINE}ActorComponent", f"{ENGINE}SceneComponent"
DEFAULT_SUBOBJECT = 0x40000


@dataclass
class Part:
    """One component of a class."""

    name: str
    class_path: str
    source: str
    """`native` or `scs`."""
    holders: list[str] = field(default_factory=list)
    """The actor's properties that point to it."""
    parent: str = ""
    socket: str = ""
    templates: list[Export] = field(default_factory=list)
    """Its saved archetypes, nearest first."""
    declaring_class: str = ""
    guid: Guid = uasset.NO_GUID
    is_editor_only: bool | None = None
    """Only a constructor's source tells this of a component that has no template."""


class ActorClass:
    def __init__(self, workspace: Workspace, path: str) -> None:
        self.workspace, self.reflection, self.path = workspace, workspace.reflection, path
        self.ancestors = self.reflection.ancestors(path, reflected.Part.OUTLINE)
        self._inherited: dict[tuple[str, str, str], Any] = {}

    @cached_property
    def names(self) -> frozenset[str]:
        """Its own short name, and those of the classes that it derives from."""
        parents = (each.parent for each in self.ancestors if each.parent)
        return frozenset(map(uasset.short_name, (self.path, *(each.path for each in self.ancestors), *parents)))

    @cached_property
    def native_path(self) -> str:
        """Empty when a Blueprint between the two is missing."""
        paths = (path for each in self.ancestors for path in (each.path, each.parent or ""))
        return next((path for path in (self.path, *paths) if path.startswith("/Script/")), "")

    @property
    def blueprint_path(self) -> str:
        return "" if self.path == self.native_path else self.path

    @cached_property
    def generated(self) -> list[Export]:
        """The Blueprint classes in its ancestry, nearest first."""
        read, authored = self.workspace.read, (each for each in self.ancestors if not each.is_native)
        return [cls for each in authored if (cls := read(each.path.partition(".")[0]).child(None, each.name))]

    @cached_property
    def default_objects(self) -> list[Export]:
        found = (cls.tail.default_object for cls in self.generated if isinstance(cls.tail, ClassTail))
        return [each for each in found if isinstance(each, Export)]

    @cached_property
    def tags(self) -> tuple[str, ...]:
        return tuple(self.inherited(self.path, "Tags") or ())

    @cached_property
    def runs_script(self) -> bool:
        """Whether constructing it does more than make its components."""
        for cls in self.generated:
            blueprint = reflected.blueprint_of(cls)
            graph = blueprint and cls.package.child(blueprint, "UserConstructionScript")
            entries = (each for each in cls.package.children(graph) if "FunctionEntry" in each.name) if graph else ()
            if cls.properties.get("Timelines") or any(pin.links for each in entries for pin in each.pins):
                return True
        return any(part.class_path == f"{ENGINE}ChildActorComponent" for part in self.parts.values())

    @cached_property
    def bound_events(self) -> list[tuple[str, ...]]:
        """As last compiled: the property that holds a component, its event, and the function that handles it."""
        bindings = (each for cls in self.generated for each in _exports(cls, "DynamicBindingObjects"))
        records = (record for each in bindings for record in each.properties.get("ComponentDelegateBindings", ()))
        members = ("ComponentPropertyName", "DelegatePropertyName", "FunctionNameToBind")
        return [tuple(record.get(name, "None") for name in members) for record in records]

    @cached_property
    def parts(self) -> dict[str, Part]:
        """By folded name, in the order in which Unreal makes them."""
        parts = self._native_parts()
        for at in reversed(range(len(self.generated))):
            script = self.generated[at].properties.get("SimpleConstructionScript")
            for node in _exports(script, "RootNodes"):
                root = _root_of(parts)
                if root is None or node is not script.properties.get("DefaultSceneRootNode"):
                    named = parts.get(fold(node.properties.get("ParentComponentOrVariableName", ""))) or root
                    self._add_node(parts, at, node, named.name if named else "")
        return parts

    @property
    def root(self) -> Part | None:
        return _root_of(self.parts)

    def _native_parts(self) -> dict[str, Part]:
        parts = None if self.generated else self._constructed
        parts = self._saved_parts(self.native_path) if parts is None else parts
        for default in reversed(self.default_objects):
            saved = [each for each in default.package.children(default) if self._is_part(each)]
            for export in saved:
                part = parts.setdefault(fold(export.name), Part(export.name, "", "native"))
                part.class_path, part.templates = export.class_path, [export, *part.templates]
                if isinstance(parent := export.properties.get("AttachParent"), Export):
                    part.parent = parent.name
            for tag in default.properties:
                if isinstance(tag.value, Export) and tag.value in saved and not tag.index:
                    for part in parts.values():
                        part.holders = [name for name in part.holders if name != tag.name]
                    parts[fold(tag.value.name)].holders.append(tag.name)
        # A C++ class may leave out a component of its parent, and then no Blueprint of it saves one.
        is_shown = not self.native_path.startswith(ENGINE) and any(part.templates for part in parts.values())
        parts = {key: part for key, part in parts.items() if part.templates or not is_shown}
        if _root_of(parts) is None:
            # Where the constructor names no root, Unreal takes a scene component that hangs from nothing.
            is_a, parents = self.reflection.is_a, {part.parent for part in parts.values()}
            loose = [part for part in parts.values() if not part.parent and is_a(part.class_path, SCENE_COMPONENT)]
            for part in sorted(loose, key=lambda part: part.name not in parents)[:1]:
                part.holders.append("RootComponent")
        return parts

    def _saved_parts(self, native_path: str) -> dict[str, Part]:
        """What the catalog and the project's Blueprints show of a C++ class."""
        known = self.reflection.subobjects(native_path)
        listing = (it.subobjects for it in self.reflection.ancestors(native_path, reflected.Part.OUTLINE))
        own = {fold(each.name) for each in next(filter(None, listing), ())}
        # A class that lists the root lists them all. A PaperCharacter lacks the Mesh of a Character.
        is_whole = any(each.is_root and fold(each.name) in own for each in known)
        parts: dict[str, Part] = {}
        for each in (each for each in known if not is_whole or fold(each.name) in own):
            holders = [name for name in (each.property, "RootComponent" * each.is_root) if name]
            parts[fold(each.name)] = Part(each.name, each.cls, "native", holders, each.attach_parent or "")
        return parts

    @property
    def has_known_parts(self) -> bool:
        """False for a C++ class that may lack a component of its parent, or give one another class."""
        if self.generated or self.path == ACTOR:
            return True
        is_bare = own_header(self.workspace, self.ancestors[0]) and self._source()[0] == ACTOR
        return self._constructed is not None and bool(self.root or is_bare)

    def _source(self) -> tuple[str, list[reflected.Definition]]:
        """The nearest C++ ancestor from outside the project, and the project's own below it, from the base down."""
        own = list(takewhile(partial(own_header, self.workspace), self.ancestors))
        return (own[-1].parent or "" if own else self.path), own[::-1]

    @cached_property
    def _constructed(self) -> dict[str, Part] | None:
        """Of a C++ class. Its Blueprints are no evidence, since they may be older than its constructor."""
        base, own = self._source()
        known, steps = self.reflection.get(base, reflected.Part.OUTLINE), []
        if not known or not (known.subobjects or base.startswith(ENGINE)):
            return None
        for each in own:
            if (found := constructor_steps(self.workspace, each)) is None:
                return None
            steps += found
        return self._after(steps, self._saved_parts(base))

    def _after(self, steps: list[Step], parts: dict[str, Part]) -> dict[str, Part] | None:
        held = {holder: part for part in parts.values() for holder in part.holders}
        for step in steps:
            part = held.get(step.other) if step.verb != "create" else None
            if step.verb == "create" and (cls := self.reflection.find(step.type, ("class",))):
                if self.reflection.is_a(cls.path, COMPONENT) is False:
                    continue  # Unreal makes it on loading, and nothing here refers to it
                part = parts[fold(step.other)] = Part(
                    step.other, cls.path, "native", is_editor_only=step.is_editor_only
                )
            if step.verb == "attach" and step.variable in held and (part or step.other == "RootComponent"):
                held[step.variable].parent = part.name if part and part is not held[step.variable] else ""
            elif part and step.verb != "attach":
                held[step.variable] = part
            else:
                return None
        for part in parts.values():
            names = (name for name, each in held.items() if each is part)
            part.holders = [name for name in names if name in part.holders or self._is_saved_in(name)]
        return parts

    def _is_saved_in(self, name: str) -> bool:
        member = self.reflection.property(self.path, name)
        return name == "RootComponent" or bool(member and not member.flags & reflected.CPF.Transient)

    def _is_part(self, export: Export) -> bool:
        """Some saved class defaults have components without the flag."""
        return bool(export.flags & DEFAULT_SUBOBJECT or self.reflection.is_a(export.class_path, COMPONENT))

    def _add_node(self, parts: dict[str, Part], at: int, node: Export, parent: str) -> None:
        get = node.properties.get
        name, template = str(get("InternalVariableName") or get("VariableName")), get("ComponentTemplate")
        if not isinstance(template, Export) or fold(name) in parts:
            return
        guid = get("VariableGuid", uasset.NO_GUID)
        templates = [*(each for cls in self.generated[:at] for each in _overrides(cls, guid)), template]
        part = Part(name, template.class_path, "scs", [name], "", "", templates, self.generated[at].path, guid)
        is_scene = self.reflection.is_a(part.class_path, SCENE_COMPONENT)
        if is_scene is None:  # a class of unknown descent: judge by how it is used
            is_scene = bool(get("ChildNodes") or get("ParentComponentOrVariableName") or self._is_child(node))
        if is_scene and parent:
            part.parent, part.socket = parent, get("AttachToName", "")
        elif is_scene:
            part.holders.append("RootComponent")
        parts[fold(name)] = part
        for child in _exports(node, "ChildNodes"):
            self._add_node(parts, at, child, name if is_scene else parent)

    @staticmethod
    def _is_child(node: Export) -> bool:
        return node not in _exports(node.outer, "RootNodes")

    def archetypes(self, name: str, source: str) -> list[reflected.Archetype]:
        """What lies between a placed component and its class, nearest first."""
        if source not in ("native", "scs"):
            return []
        part = self.parts.get(fold(name))
        found = [reflected.Archetype.of(each) for each in part.templates] if part else []
        if part and part.source == "scs":
            return found
        known = next((each for each in self.reflection.subobjects(self.native_path) if each.name == name), None)
        native = self.reflection.get(self.native_path, reflected.Part.OUTLINE)
        is_certain = bool(known and native and native.constructor_known)
        return [*found, reflected.Archetype(known.defaults if known else {}, self.native_path or self.path, is_certain)]

    def inherited(self, owner: str, name: str, component: str = "", source: str = "") -> Any:
        """The likely value of a property that an instance, or its component of the class `owner`, does not store."""
        if (key := (owner, name, f"{component} {source}")) not in self._inherited:
            owner = owner if self.reflection.property(owner, name) else SCENE_COMPONENT if component else ACTOR
            member, defaults = self.reflection.property(owner, name), reflected.Defaults(self.reflection, None)
            found = member and defaults.inherited(owner, member, self.archetypes(component, source))
            self._inherited[key] = found.likely.get(name) if found else None
        return self._inherited[key]


def _root_of(parts: dict[str, Part]) -> Part | None:
    return next((part for part in parts.values() if "RootComponent" in part.holders), None)


def _exports(owner: object, name: str) -> list[Export]:
    listed = owner.properties.get(name, ()) if isinstance(owner, Export) else ()
    return [each for each in listed if isinstance(each, Export)]


def _overrides(cls: Export, guid: Guid) -> Iterator[Export]:
    handler = cls.properties.get("InheritableComponentHandler")
    for record in handler.properties.get("Records", ()) if isinstance(handler, Export) else ():
        key, template = record.get("ComponentKey"), record.get("ComponentTemplate")
        if key and key.get("AssociatedGuid") == guid and isinstance(template, Export):
            yield template
