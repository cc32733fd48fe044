"""The field that Unreal's compiler makes for a variable or a struct's member."""

from contextlib import suppress

from ..package import BINARY_STRUCTS, Package, PackageError, Release, StructField, StructTail
from ..package.fields import read_fields
from ..sal.diagnostics import SalError
from .blueprints import Part
from .enum_forms import declared_kind
from .facade import Reflection
from .flags import CLASS, CPF, union
from .types import CLASS_REFERENCES, PROPERTY_CLASSES, Type, short_name

INSTANCING = CPF.InstancedReference | CPF.ContainsInstancedReference
LOADED_FIELD = 0x200001

_COMPONENT = "/Script/Engine.ActorComponent"
_EDITED_INLINE = (
    "/Script/UMG.Visual",
    "/Script/GameplayAbilities.GameplayEffectComponent",
    "/Script/GameplayAbilities.AttributeSet",
    "/Script/MovieScene.MovieSceneSection",
    "/Script/MovieScene.MovieSceneTrack",
)
_ANIMATION, _ANIMATION_PLAIN_SINCE = "/Script/UMG.WidgetAnimation", (4, 22)
_MOST_SAMPLES = 30
_EDITED_INLINE_SINCE = (5, 4)
_ARRAYS_UNMARKED = ((4, 20), (4, 21), (4, 22))  # there only the element says that it is instanced
_HOLDING_COMPONENTS = ("HitResult", "GameplayAbilityTargetingLocationInfo", "GameplayCueParameters")
_SIZES = {"bool": 1, "byte": 1, "enum": 1, "int": 4, "float": 4, "name": 12, "string": 16, "interface": 16}
_SIZES |= {"array": 16, "set": 80, "map": 80, "softobject": 48, "softclass": 48}
_SIZES |= dict.fromkeys(("int64", "double", "object", "class", "weakobject"), 8)
_STRUCT_SIZES = {"Color": 4, "LinearColor": 16, "Guid": 16, "DateTime": 8, "Timespan": 8, "IntPoint": 8, "Key": 32}
_STRUCT_SIZES |= {"TimerHandle": 8, "GameplayTag": 12, "GameplayTagContainer": 32, "BlackboardKeySelector": 48}
_REALS_IN = {"Vector2D": 2, "Vector": 3, "Rotator": 3, "Vector4": 4, "Quat": 4, "Transform": 12}


def why_no_field(reflection: Reflection, type: Type) -> str | None:
    for each in type.inner if type.kind in ("array", "set", "map") else (type,):
        if each.kind not in (*_SIZES, "text", "struct"):
            return f"a field of the kind {each.kind} needs Unreal's compiler"
        if each.is_enum and _enum_kind(reflection, each.target) is None:
            return f"it is not known how {each.target_name} is declared"
        if not each.target and each.kind.endswith(("struct", "object", "class", "interface")):
            return f"its {each.kind} is missing"
    return None


def why_flags_are_unknown(reflection: Reflection, package: Package, type: Type) -> str | None:
    """They follow from a class's ancestors or a struct's members, which only a header may tell."""
    for each in (type, *type.inner):
        if each.kind == "struct" and _holds_instances(reflection, each) is None:
            return f"it is not known how {each.target_name} is declared"
        if each.kind in ("object", "weakobject"):
            is_instanced = _is_instanced(reflection, each)
            is_asked = is_instanced and package.version.engine >= _EDITED_INLINE_SINCE
            if is_instanced is None or (is_asked and _is_edited_inline(reflection, each) is None):
                return f"it is not known how {each.target_name} is declared"
    return None


def field_for(reflection: Reflection, package: Package, name: str, type: Type) -> StructField:
    """A field with what its type implies. Ask `why_no_field` first."""
    release, kind = package.version.engine, _stored_kind(reflection, type)
    field = StructField(PROPERTY_CLASSES[kind], name, element_size=_size(kind, type, release))
    field.flags = CPF.UObjectWrapper * type.wrapper | _instancing(reflection, type, set())
    if any(each.kind == "struct" and _holds_instances(reflection, each) for each in (type, *type.inner)):
        field.flags |= CPF.ContainsInstancedReference
    if kind == "array" and release in _ARRAYS_UNMARKED:
        field.flags &= ~CPF.ContainsInstancedReference
    if kind == "enum":
        field.inner = [StructField("ByteProperty", "UnderlyingType", element_size=1)]
    else:
        inner = zip((name, f"{name}_Value"), type.inner, strict=False)
        field.inner = [field_for(reflection, package, *each) for each in inner]
    if kind in CLASS_REFERENCES:
        field.target = package.import_object("/Script/CoreUObject.Class")
        field.meta_class = reflection.reference(type.target, package)
    elif type.target:
        field.target = reflection.reference(type.target, package, kind)
    if field.flags & CPF.InstancedReference and release >= _EDITED_INLINE_SINCE and _is_edited_inline(reflection, type):
        field.metadata = {"EditInline": "true"}
    return field


def _stored_kind(reflection: Reflection, type: Type) -> str:
    """A pin does not say whether its enum is an `enum class`, nor always that its class is an interface."""
    target = reflection.get(type.target, Part.OUTLINE) if type.target else None
    if type.is_enum and target:
        return _enum_kind(reflection, type.target) or "byte"
    return "interface" if type.kind == "object" and target and target.kind == "interface" else type.kind


def _enum_kind(reflection: Reflection, path: str) -> str | None:
    if (enum := reflection.get(path)) is None:
        return None
    if kind := declared_kind(enum):
        return kind
    if (field := _as_compiled(reflection, path, "EnumProperty", "ByteProperty")) is None:
        return None
    return "enum" if field.type == "EnumProperty" else "byte"


def _size(kind: str, type: Type, release: Release) -> int:
    """Its size in memory. Unreal works that out again on loading, so an unknown one can be zero."""
    if kind != "struct":
        return _SIZES.get(kind) or (16 if release >= (5, 4) else 24)
    name = type.target_name if type.target.startswith("/Script/") else ""
    return _STRUCT_SIZES.get(name) or _REALS_IN.get(name, 0) * (8 if release >= (5, 0) else 4)


def _is_instanced(reflection: Reflection, type: Type) -> bool | None:
    """Whether references to the class are instanced. None unless its ancestors, name or compiled uses tell."""
    ancestors = reflection.ancestors(type.target, Part.OUTLINE)
    if any(each.flags & CLASS.DefaultToInstanced for each in ancestors):
        return True
    if any(reflection.is_a(type.target, base) for base in (_COMPONENT, *_EDITED_INLINE)):
        return True
    is_early = type.target == _ANIMATION and reflection.inputs.release < _ANIMATION_PLAIN_SINCE
    if (reflection.is_rooted(ancestors) and not is_early) or reflection.is_a(type.target, "/Script/Engine.Actor"):
        return False
    if type.target_name.endswith("Component"):
        return True
    field = _as_compiled(reflection, type.target, "ObjectProperty")
    return bool(field.flags & CPF.InstancedReference) if field else None


def _as_compiled(reflection: Reflection, target: str, *types: str) -> StructField | None:
    """A field of this type in the project: a value that a compiled function passes on, or else a variable."""
    for holder in ("Function", "BlueprintGeneratedClass", "WidgetBlueprintGeneratedClass"):
        for name in reflection.assets.packages_naming(short_name(target), holder)[:_MOST_SAMPLES]:
            with suppress(PackageError, SalError):
                package = reflection.assets.package(name)
                for owner in package.exports_of(holder.__eq__) if package else ():
                    for each in (part for field in read_fields(owner) for part in (field, *field.inner)):
                        if each.type in types and each.target and each.target.path == target:
                            return each
    return None


def _holds_instances(reflection: Reflection, struct: Type) -> bool | None:
    """Whether a struct has an instanced reference. None if only saved values show it, since those lack flags."""
    if _instancing(reflection, struct, set()):
        return True
    found = reflection.get(struct.target)
    if found and not found.is_native:  # it keeps the flag after the member that caused it is gone
        package = reflection.assets.package(found.path.partition(".")[0])
        export = package and package.child(None, found.name)
        tail = export and export.tail
        return isinstance(tail, StructTail) and bool(tail.flags & tail.HAS_INSTANCED_REFERENCE)
    if (found and (found.complete or found.declared)) or struct.target_name.lower() in BINARY_STRUCTS:
        return False
    if field := _as_compiled(reflection, struct.target, "StructProperty"):
        return bool(field.flags & CPF.ContainsInstancedReference)
    return False if found and any(part.origin.source != "learned" for part in found.parts) else None


def _is_edited_inline(reflection: Reflection, type: Type) -> bool | None:
    """Of the instanced classes, all but components are."""
    if any(reflection.is_a(type.target, base) for base in _EDITED_INLINE):
        return True
    is_component = reflection.is_a(type.target, _COMPONENT)
    return None if is_component is None else not is_component


def _instancing(reflection: Reflection, type: Type, seen: set[str]) -> int:
    """The flag for a type that refers to instanced objects, such as components, or that holds such a reference."""
    if type.kind in ("object", "weakobject"):
        return CPF.InstancedReference * bool(_is_instanced(reflection, type))
    held = union(_instancing(reflection, each, seen) for each in type.inner)
    if type.kind == "struct" and type.target not in seen:
        members = reflection.properties(type.target)
        held = union(each.flags | _instancing(reflection, each.type, seen | {type.target}) for each in members)
        held |= INSTANCING * (type.target_name in _HOLDING_COMPONENTS)
    return CPF.ContainsInstancedReference * bool(held & INSTANCING)
