"""Binding a Widget's property to a function or a variable."""

from loomle_blueprint.api import class_of, registry_tags
from loomle_core.api import (
    INT,
    OBJECT,
    Properties,
    array,
    enum,
    fold,
    property_types,
    reflected,
    struct,
    uasset,
)
from loomle_widget.edits.dependents import drop_binding
from loomle_widget.edits.storage import put
from loomle_widget.edits.tree_edit import TreeEdit, invalid
from loomle_widget.edits.variables import refresh_variable
from loomle_widget.model import Widget, bindings_of, bindings_on
from loomle_widget.model.bindable import Source, Takes, bindable, why_unfit
from loomle_widget.values import INVALID

GUID, NAME, STR = property_types.GUID, property_types.NAME, property_types.STR


def bind(edit: TreeEdit, widget: Widget, given: str, path: str) -> str:
    """`path` is a function, a variable, or a way through variables to either. Returns the property's name."""
    known, blueprint = bindable(edit.patch.workspace, widget), edit.tree.blueprint
    name = next((each for each in known if fold(each) == fold(given)), None)
    if name is None:
        raise invalid(f"`{given}` of {widget.name} cannot be bound.", supported=list(known))
    steps = _resolve(edit, path)
    _require_fit(edit, [member for _, member in steps], f"{widget.name}.{name}", known[name])
    for old in bindings_on(widget):
        if fold(old.property_name) == fold(name):
            drop_binding(edit.tree, old.record)
    authored, compiled = _records(edit, widget.name, name, steps)
    lists = [(blueprint.export, "UMGEditor.DelegateEditorBinding", authored)]
    lists += [(cls, "UMG.DelegateRuntimeBinding", compiled) for cls in filter(None, [blueprint.generated_class])]
    for owner, element, record in lists:
        put(owner, "Bindings", array(struct(f"/Script/{element}")), [*owner.properties.get("Bindings", ()), record])
    count = len(bindings_of(blueprint))
    put(blueprint.export, "PropertyBindings", INT, count)
    registry_tags.write_tags(blueprint, PropertyBindings=str(count))
    refresh_variable(edit.classes, widget)  # the running game finds it through a variable
    return name


def _resolve(edit: TreeEdit, path: str) -> list[tuple[str, Source]]:
    """Each step's member, with the class or struct that it is looked up in."""
    reflection, owner = edit.classes.reflection, class_of(edit.tree.blueprint)
    words, steps = path.removesuffix("()").split("."), list[tuple[str, Source]]()
    for word in words:
        if steps:
            above = steps[-1][1]
            if not isinstance(above, reflected.Property) or above.type.kind not in ("object", "struct"):
                raise invalid(f"{above.name} is no variable that holds an object or a struct.")
            if not (owner := above.type.target):
                raise invalid(f"The class of {above.name} is not known.", suggestion="Bind to a function instead.")
        variable = next((each for each in reflection.properties(owner) if _is_called(each, word)), None)
        if (found := variable or reflection.function(owner, word)) is None:
            members: list[Source] = [*reflection.properties(owner), *reflection.functions(owner)]
            names = [each.name for each in members]
            raise reflection.missing_member(owner, "function or variable", word, names, INVALID)
        steps.append((owner, found))
    return steps


def _is_called(member: reflected.Property, word: str) -> bool:
    return fold(word) in (fold(member.name), fold(member.authored_name))


def _require_fit(edit: TreeEdit, path: list[Source], place: str, takes: Takes) -> None:
    source, is_event = path[-1], isinstance(takes, reflected.Function)
    if why := why_unfit(edit.patch.workspace, path, place, takes):
        pins = takes.parameters if isinstance(takes, reflected.Function) else ()
        passed = (each.type.target for each in pins if each.is_reference)
        hint = " ".join(
            f"For `&`: (PinCategory=struct,PinSubCategoryObject={each},bIsReference=True)" for each in passed
        )
        raise invalid(why, suggestion=hint or None)
    if isinstance(source, reflected.Function) and not (
        is_event or source.is_pure or source.flags & reflected.FUNC.Const
    ):
        raise invalid(f"To feed {place}, {source.name} must be pure.")


def _records(edit: TreeEdit, widget: str, name: str, steps: list[tuple[str, Source]]) -> tuple[Properties, Properties]:
    """The asset's, and the generated class's."""
    last = steps[-1][1]
    is_function = isinstance(last, reflected.Function)
    head = {
        "ObjectName": (STR, widget),
        "PropertyName": (NAME, name),
        "FunctionName": (NAME, last.name if is_function else "None"),
    }
    kind = enum("/Script/UMG.EBindingKind"), f"EBindingKind::{'Function' if is_function else 'Property'}"
    segments = [
        Properties.of(
            Struct=(OBJECT, edit.classes.reflection.reference(owner, edit.package)),
            MemberName=(NAME, member.name),
            MemberGuid=(GUID, (isinstance(member, reflected.Function) and member.guid) or uasset.NO_GUID),
            IsProperty=(property_types.BOOL, isinstance(member, reflected.Property)),
        )
        for owner, member in steps
    ]
    path = Properties.of(Segments=(array(struct("/Script/UMGEditor.EditorPropertyPathSegment")), segments))
    has_guid = not steps[1:] and (not is_function or edit.package.version.engine >= (4, 26))
    authored = Properties.of(
        **head,
        SourceProperty=(NAME, "None" if is_function else last.name),
        SourcePath=(struct("/Script/UMGEditor.EditorPropertyPath"), path),
        MemberGuid=(GUID, (has_guid and last.guid) or uasset.NO_GUID),
        Kind=kind,
    )
    segments = [Properties.of(Name=(NAME, member.name), ArrayIndex=(INT, -1)) for _, member in steps]
    path = Properties.of(
        Segments=(array(struct("/Script/PropertyPath.PropertyPathSegment")), segments), CachedFunction=(OBJECT, None)
    )
    return authored, Properties.of(**head, SourcePath=(struct("/Script/UMG.DynamicPropertyPath"), path), Kind=kind)
