"""The records that `workspace.reflection` answers with, their flags, and conversions of types and defaults."""

from loomle_core.reflection.blueprints import Part, blueprint_of
from loomle_core.reflection.context import ReflectedContext
from loomle_core.reflection.conversion import fits_pin, from_property_type
from loomle_core.reflection.default_text import as_export_text, default_text
from loomle_core.reflection.defaults import Archetype, Defaults, subobject_archetypes
from loomle_core.reflection.digest import Digest
from loomle_core.reflection.facade import Reflection
from loomle_core.reflection.fields import field_for, why_no_field
from loomle_core.reflection.flags import CLASS, CPF, FUNC, flag_text
from loomle_core.reflection.learned.titles import saved_title
from loomle_core.reflection.model import OBJECT_CLASS, Definition, EnumEntry, Function, Origin, Parameter, Property
from loomle_core.reflection.saved_classes import ClassTraits, saved_classes
from loomle_core.reflection.transforms import Transform, Triple, rotator_angles, triple
from loomle_core.reflection.types import Type

__all__ = [
    "CLASS",
    "CPF",
    "FUNC",
    "OBJECT_CLASS",
    "Archetype",
    "ClassTraits",
    "Defaults",
    "Definition",
    "Digest",
    "EnumEntry",
    "Function",
    "Origin",
    "Parameter",
    "Part",
    "Property",
    "ReflectedContext",
    "Reflection",
    "Transform",
    "Triple",
    "Type",
    "as_export_text",
    "blueprint_of",
    "default_text",
    "field_for",
    "fits_pin",
    "flag_text",
    "from_property_type",
    "rotator_angles",
    "saved_classes",
    "saved_title",
    "subobject_archetypes",
    "triple",
    "why_no_field",
]
