"""The less common records of a package, and helpers for its values and object paths."""

from loomle_core.contract.new_assets import list_custom_version
from loomle_core.contract.older_releases import respell_registry
from loomle_core.package.codec.header import RegistryRecord
from loomle_core.package.export_text.context import Observed, StructMember
from loomle_core.package.export_text.syntax import parse_tree
from loomle_core.package.export_text.unnamed import from_guid
from loomle_core.package.fields import has_readable_fields, read_fields, rename_field, write_fields
from loomle_core.package.identity import give_actor_guid
from loomle_core.package.instanced_meshes import empty_instances
from loomle_core.package.level_tails import LevelTail, ModelTail, Polygon, PolysTail, WorldTail
from loomle_core.package.objects import Ref
from loomle_core.package.pins import MapValueType, UserPin
from loomle_core.package.properties import Tag
from loomle_core.package.tails import (
    ImplementedInterface,
    RedirectorTail,
    StringTableEntry,
    StringTableTail,
    StructField,
)
from loomle_core.package.values import NO_GUID, BagProperty, Delegate, FieldPath, TextArgument
from loomle_core.package.versions import Release
from loomle_core.package.walk import contents, deep_copy
from loomle_core.project.external_packages import EXTERNAL_ACTORS, EXTERNAL_OBJECTS, external_folder, external_package
from loomle_core.project.names import split_object_path, tagged_path
from loomle_core.reflection.types import short_name

__all__ = [
    "EXTERNAL_ACTORS",
    "EXTERNAL_OBJECTS",
    "NO_GUID",
    "BagProperty",
    "Delegate",
    "FieldPath",
    "ImplementedInterface",
    "LevelTail",
    "MapValueType",
    "ModelTail",
    "Observed",
    "Polygon",
    "PolysTail",
    "RedirectorTail",
    "Ref",
    "RegistryRecord",
    "Release",
    "StringTableEntry",
    "StringTableTail",
    "StructField",
    "StructMember",
    "Tag",
    "TextArgument",
    "UserPin",
    "WorldTail",
    "contents",
    "deep_copy",
    "empty_instances",
    "external_folder",
    "external_package",
    "from_guid",
    "give_actor_guid",
    "has_readable_fields",
    "list_custom_version",
    "parse_tree",
    "read_fields",
    "rename_field",
    "respell_registry",
    "short_name",
    "split_object_path",
    "tagged_path",
    "write_fields",
]
