"""The part of reflection that Domains use, through loomle_core.api."""

from .blueprints import Part, blueprint_of
from .context import ReflectedContext
from .conversion import fits_pin, from_field, from_pin_type, from_property_type
from .default_text import as_export_text, default_text, quaternion, rotator_angles
from .defaults import Archetype, Defaults, subobject_archetypes
from .derived import derived
from .facade import Reflection
from .flags import CLASS, CPF, FUNC, flag_text
from .model import OBJECT_CLASS, Definition, EnumEntry, Function, Heading, Origin, Parameter, Property, Subobject
from .types import Type, short_name

__all__ = [
    "CLASS",
    "CPF",
    "FUNC",
    "OBJECT_CLASS",
    "Archetype",
    "Defaults",
    "Definition",
    "EnumEntry",
    "Function",
    "Heading",
    "Origin",
    "Parameter",
    "Part",
    "Property",
    "ReflectedContext",
    "Reflection",
    "Subobject",
    "Type",
    "as_export_text",
    "blueprint_of",
    "default_text",
    "derived",
    "fits_pin",
    "flag_text",
    "from_field",
    "from_pin_type",
    "from_property_type",
    "quaternion",
    "rotator_angles",
    "short_name",
    "subobject_archetypes",
]
