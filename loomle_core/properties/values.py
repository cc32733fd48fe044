"""Reading and editing reflected properties, the same way in every Domain. docs/properties.md is the guide."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from loomle_core.contract.operations import ElementEdit, Field, Steps
from loomle_core.contract.request import Request
from loomle_core.package import Export, InvalidValue, Package, Properties, Tag, deep_copy, get_path
from loomle_core.properties import derived_rules, owned
from loomle_core.properties.assignment import Assignment
from loomle_core.properties.formatting import Style, plain_value, shown_value
from loomle_core.properties.generated_fields import why_not_generated
from loomle_core.properties.switches import SWITCH_PREFIX, condition_of, switch_of
from loomle_core.reflection.blueprints import Part
from loomle_core.reflection.constraints import Unfit, why_unavailable
from loomle_core.reflection.context import ReflectedContext
from loomle_core.reflection.conversion import DELEGATES, from_property_type
from loomle_core.reflection.defaults import Archetype, Defaults, Inherited, class_default_object, overlay, tags_of
from loomle_core.reflection.flags import CPF
from loomle_core.reflection.model import Origin, Property
from loomle_core.reflection.types import Type
from loomle_core.sal.diagnostics import SalError, did_you_mean
from loomle_core.sal.model import Expr
from loomle_core.sal.words import alias_for, is_identifier

if TYPE_CHECKING:
    from loomle_core.project.workspace import Workspace

_RESET: Any = object()


class Effective(NamedTuple):
    """A property's value in force. Never change its tags."""

    tags: Properties
    """One tag, several for a fixed-size array, or none when the value is unknown."""
    is_local: bool
    source: str
    """For an inherited value, the Blueprint, object or native class that gave it."""
    is_certain: bool
    """False: a native constructor that Loomle cannot see may have changed it."""

    @property
    def value(self) -> Any:
        return self.tags.tags[0].value if self.tags else None


class Values:
    """The properties of one object or struct value. Make one when it is needed, and do not keep it across edits.

    `stored` is an export, or the members of a struct together with its `owner` path and `package`. `archetypes` are
    what lies between it and its class's defaults, nearest first; Blueprint ancestors of the class need no mention.
    After a dry run, give the `workspace` of the unchanged Target. `siblings` are other values of the same type,
    whose tags show which properties it has where no source describes it. `outer` is the object that a struct lies in:
    it gets the instanced objects that are made for the struct, and without it none can be.
    """

    invalid_code = "validation.field_value_invalid"
    unfit_code = "validation.field_value_invalid"
    read_only_code = "validation.field_read_only"
    missing_code = "resolution.field_not_found"
    is_class_default = False
    keeps_defaults = False
    """True for a struct that is saved whole, with the members that equal their defaults."""

    def __init__(
        self,
        request: Request[Any],
        stored: Export | Properties,
        owner: str = "",
        package: Package | None = None,
        archetypes: Sequence[Archetype | Export] = (),
        *,
        workspace: "Workspace | None" = None,
        siblings: Sequence[Properties] = (),
        outer: Export | None = None,
    ) -> None:
        self.request = request
        self.workspace = workspace or request.workspace
        self.reflection = self.workspace.reflection
        self.outer = stored if isinstance(stored, Export) else outer
        self.stored = stored.properties if isinstance(stored, Export) else stored
        self.owner = owner or (stored.class_path if isinstance(stored, Export) else "")
        self.package = stored.package if isinstance(stored, Export) else package
        self.archetypes = [Archetype.of(each) if isinstance(each, Export) else each for each in archetypes]
        self.context = ReflectedContext(self.reflection, self.package)
        self.defaults = Defaults(self.reflection, self.package)
        self._known = {each.name.lower(): each for each in self.reflection.properties(self.owner, self.context.release)}
        # A stored tag proves a property that no source describes.
        for layer in (self.stored, *siblings, *(each.values for each in self.archetypes)):
            for tag in layer if isinstance(layer, Properties) else ():
                if not (known := self._known.get(tag.name.lower())) or not known.type.is_known:
                    seen = Property(tag.name, from_property_type(tag.type), Origin("learned"), owner=self.owner)
                    self._known[tag.name.lower()] = replace(known, type=seen.type) if known else seen
                if tag.index and tag.index >= (fixed := self._known[tag.name.lower()]).size:
                    self._known[tag.name.lower()] = replace(fixed, size=tag.index + 1)

    def declare(self, name: str, type: Type) -> Property:
        """Add an editable property that no class or struct declares, such as a parameter in a property bag."""
        member = self._known[name.lower()] = Property(name, type, Origin("package"), CPF.Edit, declared=True)
        return member

    def assume_base(self, class_path: str) -> None:
        """Add the editable properties of a class that the owner must derive from, though no source says so."""
        for member in self.reflection.properties(class_path, self.context.release):
            if self.is_editable(member):
                self._known.pop(member.name.lower(), None)
                self._known[member.name.lower()] = replace(member, declared=False)

    def of_struct(self, path: str) -> "Values":
        """The defaults of a struct that one of these properties holds."""
        return Values(self.request, Properties(), path, self.package, workspace=self.workspace, outer=self.outer)

    def of_instance(self, instance: Export) -> "Values":
        """The properties of an instanced object that one of these properties holds."""
        archetypes = (outer.package.child(outer, instance.name) for outer in self.archetype_objects())
        same = [archetype for archetype in archetypes if archetype and archetype.class_path == instance.class_path]
        values = Values(self.request, instance, archetypes=same, workspace=self.workspace)
        values.invalid_code, values.unfit_code = self.invalid_code, self.unfit_code
        values.read_only_code, values.missing_code = self.read_only_code, self.missing_code
        return values

    def archetype_objects(self) -> list[Export]:
        """The saved objects that this one inherits from, nearest first."""
        saved = [self.context.asset(each.source) for each in self.archetypes if isinstance(each.values, Properties)]
        ancestors = self.reflection.ancestors(self.owner, Part.OUTLINE)[self.is_class_default :]
        saved += [class_default_object(self.reflection, each) for each in ancestors if each.is_class]
        return [export for export in saved if export]

    # Reading.

    @property
    def properties(self) -> list[Property]:
        return list(self._known.values())

    @property
    def order(self) -> list[str]:
        """The names of the properties, in the order in which the Editor saves them."""
        return [member.name for member in self._known.values()]

    def find_exact(self, name: str) -> Property | None:
        """By its stored name alone, which is quicker than `find` when there is none."""
        return self._known.get(name.lower())

    def find(self, name: str) -> Property | None:
        """Also as a path spells it: `Max_HP` for `Max HP`."""
        found = self._known.get(name.lower()) or self.reflection.property(self.owner, name)
        return found or next((each for each in self.properties if self.path_name(each).lower() == name.lower()), None)

    def path_name(self, member: Property) -> str:
        """What a `set` calls it."""
        name = member.authored_name
        return name if is_identifier(name) or alias_for(name).lower() in self._known else alias_for(name)

    def require(self, name: str | Property) -> Property:
        if found := name if isinstance(name, Property) else self.find(name):
            return found
        names = [self.path_name(each) for each in self.properties if self.is_editable(each)]
        raise self.reflection.missing_member(self.owner, "property", str(name), names, self.missing_code)

    def inherited(self, name: str | Property) -> Inherited:
        """What `reset` would leave."""
        member = self.require(name)
        found = self.defaults.inherited(self.owner, member, self.archetypes, self.is_class_default)
        return found._replace(certain=Properties()) if member.flags & CPF.Config else found

    def effective(self, name: str | Property) -> Effective:
        member = self.require(name)
        under, own = self.inherited(member), self.own_tags(member)
        tags = overlay(under.likely, own)
        return Effective(tags, bool(own), under.source, bool(tags) and tags == overlay(under.certain, own))

    def own_tags(self, member: Property) -> Properties:
        return tags_of(self.stored, member)

    def shown(self, name: str | Property, style: Style = "plain") -> object | None:
        """The value in force as a result prints it; a list for a fixed-size array; None when it is unknown."""
        member = self.require(name)
        tags = sorted(self.effective(member).tags, key=lambda tag: tag.index)
        if len(tags) < member.size:
            return None
        shown = [shown_value(tag, style, self.reflection) for tag in tags]
        return shown if len(shown) > 1 else shown[0]

    def plain(self, tag: Tag) -> object:
        """A value as the lists and objects that `set` takes, instanced objects included."""
        return plain_value(self.context, tag.value, tag.type)

    def is_editable(self, member: Property) -> bool:
        """Whether a details panel would list it. One that only saved files have shown is taken to be."""
        if member.declared:
            is_listed = member.flags & CPF.Edit or member.name.startswith(SWITCH_PREFIX)
            return bool(is_listed or derived_rules.saved_as(self, member))
        return member.type.kind not in DELEGATES and member.type.target_name != "PointerToUberGraphFrame"

    def why_read_only(self, member: Property) -> str | None:
        if derived_rules.saved_as(self, member):
            return None
        if why := derived_rules.why_derived(self, member) or why_unavailable(member, self.context.release):
            return why
        if member.flags & CPF.EditConst or not self.is_editable(member) or member.type.kind in DELEGATES:
            return "the Editor does not let it be edited"
        if member.flags & (CPF.Transient | CPF.SkipSerialization):
            return "it is never saved"
        if not member.type.is_known:
            return "its type is not known"
        if not member.compiled and (why := why_not_generated(self.reflection, member)):
            return f"{member.owner} has not been compiled since it got this, and {why}; compile it in the Editor"
        return "it holds instanced objects" if self.holds_fixed_objects(member) else None

    def holds_fixed_objects(self, member: Property) -> bool:
        """Whether it holds components, widgets or other subobjects that a change of value cannot make or remove."""
        held, outer = owned.subobjects_in(tags_of(self.stored, member)), self.outer
        if outer is None:
            return bool(held or member.flags & CPF.PersistentInstance)
        if member.flags & CPF.PersistentInstance and owned.is_structural(self.reflection, member.type.element.target):
            return True
        return not owned.are_plain_instances(self.reflection, held, outer)

    def is_switched_on(self, member: Property) -> bool:
        """Whether this object itself turns on the property's override switch."""
        switch = switch_of(member, self.find_exact)
        return bool(switch and self.own_tags(switch).get(switch.name))

    def why_inactive(self, member: Property, surely: bool = False) -> str | None:
        """Why its EditCondition may grey it out, or with `surely` why it does. An override switch does not count."""
        text = member.meta.get("EditCondition", "").strip()
        condition, switch = condition_of(member, self.find_exact), switch_of(member, self.find_exact)
        if not text or (switch and text.lower() == switch.name.lower()) or (condition and condition.flag is switch):
            return None
        if condition is None:
            return None if surely else f"its EditCondition `{text}` can be evaluated only in the Editor"
        now = self.effective(condition.flag)
        if now.value == condition.wanted if now.is_certain else surely:
            return None
        state = "is false" if now.is_certain else "may be false"
        return f"its EditCondition `{text}` {state}; first set {condition.flag.name} to {str(condition.wanted).lower()}"

    # Editing.

    def fields(self, exclude: Collection[str] = (), prefix: str = "") -> Iterator[Field]:
        """A Field for each editable property, except those that the Domain handles itself."""
        for member in self.properties:
            if member.name not in exclude and self.is_editable(member):
                yield self.field(member, prefix)

    def field(self, member: Property, prefix: str = "") -> Field:
        name, type_text = prefix + self.path_name(member), self.reflection.cpp_text(member.type)
        if why := self.why_read_only(member):
            return Field(name, type_text, nested=True, why=why)
        return Field(name, type_text, partial(self._set, member), partial(self.clear, member), True, elements=True)

    def set(self, path: Steps | str, value: Expr) -> bool:
        """Write a property, or a part of one. Returns whether anything changed; on a refusal nothing has."""
        member, steps = self.writable(path)
        return self.assign(member, steps, self.request.plain(value))

    def reset(self, path: Steps | str) -> bool:
        return self.clear(*self.writable(path))

    def writable(self, path: Steps | str) -> tuple[Property, Steps]:
        """The property that a path starts with, and the rest of the path. Refuses one that is read-only."""
        name, *steps = path.split(".") if isinstance(path, str) else path
        member = self.require(str(name))
        if why := self.why_read_only(member):
            raise SalError(self.read_only_code, f"`{member.authored_name}` cannot be changed: {why}.")
        return member, tuple(steps)

    def clear(self, member: Property, steps: Steps = ()) -> bool:
        """`reset`, without asking whether the property is read-only."""
        return self.assign(member, steps, _RESET)

    def default_tags(self, member: Property) -> list[Tag]:
        """A copy of its inherited value, for this package. Empty where a constructor out of sight decides."""
        assert self.package
        return list(self.package.copy_value(self.inherited(member).certain, self.package))

    def assign(self, member: Property, steps: Steps, tree: Any) -> bool:
        """`set` for plain Python data, without asking whether it is read-only. Every write passes through here."""
        changes = [self._assign(each, steps, tree) for each in derived_rules.saved_as(self, member) or [member]]
        return any(changes)

    def _assign(self, member: Property, steps: Steps, tree: Any) -> bool:
        if found := self._instance_on(member, steps):
            values = self.of_instance(found[0])
            return values.assign(*values.writable(found[1]), tree)
        if not member.compiled and tree is not _RESET:
            member = self._with_field(member)
        before = self._tags_to_edit(member)
        assignment, replaced = Assignment(self, before, member), tags_of(before, member)
        old = deep_copy(replaced.get(member.name)) if member.type.kind == "struct" else replaced.get(member.name)
        loose = assignment.created  # what may be left with nothing to hold it
        try:
            edited = assignment.without_value(steps) if tree is _RESET else assignment.with_value(steps, tree)
            if self.keeps_defaults:
                self._fill_in(edited, before, filter(None, [member, switch_of(member, self.find_exact)]))
            if changed := edited != before:
                self._store(member, edited)
                derived_rules.follow(self, member, old)
                is_additive = isinstance(tree, ElementEdit) and tree.verb != "remove"
                loose = [] if is_additive else owned.subobjects_in(replaced)
        except InvalidValue as error:
            given = steps[-1] if steps else tree
            hint = did_you_mean(given, error.supported) if isinstance(given, str) else None
            code = self.unfit_code if isinstance(error, Unfit) else self.invalid_code
            raise SalError(code, error.message, suggestion=hint) from error
        finally:
            if self.outer:
                owned.remove_unreferenced(self.outer, loose, self.stored)
        if changed and tree is not _RESET and (why := self.why_inactive(member, surely=True)):
            self.request.out.warn("validation.value_overridden", f"`{member.authored_name}` may be ignored: {why}.")
        return changed

    def _with_field(self, member: Property) -> Property:
        """Give a variable that was saved without compiling its field, in whichever Blueprint declares it."""
        from loomle_core.properties.class_defaults import compile_variable

        compile_variable(self.request, member.owner, member.name)
        member = self._known[member.name.lower()] = self.reflection.property(member.owner, member.name) or member
        return member

    def _tags_to_edit(self, member: Property) -> Properties:
        return self.stored

    def _store(self, member: Property, edited: Properties) -> None:
        self.stored.tags[:] = edited.tags

    def _instance_on(self, member: Property, steps: Steps) -> tuple[Export, Steps] | None:
        """The instanced object that a path such as `Triggers[0].HoldTime` leads into, and the rest of the path."""
        for length in range(len(steps)):
            try:
                found = get_path(self.stored, (member.name, *steps[:length]))
            except InvalidValue:
                break  # the edit itself words this
            if found and isinstance(found.value, Export) and found.value.outer:
                return found.value, steps[length:]
        return None

    def _fill_in(self, edited: Properties, before: Properties, members: Iterable[Property]) -> None:
        """Store what equals its default too, where the tag stood before or else in declared order."""
        for member in members:
            order = [tag.name for tag in before] if member.name in before else self.order
            for default in self.default_tags(member):
                own = edited.tag(member.name, default.index)
                value = self._with_defaults(default, own.value) if own else default.value
                later = order[order.index(member.name) + 1 :] if member.name in order else ()
                edited.tags[:] = [replace(tag) if tag is own else tag for tag in edited]
                edited.set(member.name, own.type if own else default.type, value, before=later, index=default.index)

    def _set(self, member: Property, steps: Steps, value: Expr) -> None:
        self.assign(member, steps, self.request.plain(value))

    def _with_defaults(self, default: Tag, own: Any) -> Any:
        """A struct with the members that it leaves out put in their places."""
        if not (isinstance(default.value, Properties) and isinstance(own, Properties)):
            return own
        merged, names = Properties(replace(tag) for tag in own), [tag.name for tag in default.value]
        known = [each.name for each in self.context.members(default.type) or ()]
        names = known if set(known).issuperset(names) else names
        for tag in default.value:
            mine = own.tag(tag.name, tag.index)
            value = self._with_defaults(tag, mine.value) if mine else tag.value
            later = names[names.index(tag.name) + 1 :]
            merged.set(tag.name, mine.type if mine else tag.type, value, before=later, index=tag.index)
        return merged
