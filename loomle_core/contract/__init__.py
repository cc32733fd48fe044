"""The types that plugins declare and that their handlers receive."""

from loomle_core.contract.cascades import Cascade, MemberChange, Propagation, cascade, finder_for_removals
from loomle_core.contract.class_defaults import ClassDefaults, edited_default_text
from loomle_core.contract.descriptions import DESCRIBERS, Description, Item
from loomle_core.contract.domain import Domain, OpenTarget, noun_of
from loomle_core.contract.extensions import Check, Command, ExtensionPoint, Finding
from loomle_core.contract.forwarding import Forwarding
from loomle_core.contract.mentions import Mention, exports_holding, mentions_in
from loomle_core.contract.new_assets import NewAsset, asset_entry, list_custom_version
from loomle_core.contract.operations import Column, Field, Operations, Steps
from loomle_core.contract.output import ObjectWriter, member_of
from loomle_core.contract.palette import Creation, Entry, Palette, Rank, squeeze
from loomle_core.contract.pictures import PICTURES, Picture, TreeBox, draw_tree
from loomle_core.contract.references import UseReader, list_uses, show_site
from loomle_core.contract.request import PatchRequest, Place, QueryRequest, Request
from loomle_core.contract.svg import Svg
from loomle_core.contract.values import Effective, Values, shown_value

__all__ = [
    "DESCRIBERS",
    "PICTURES",
    "Cascade",
    "Check",
    "ClassDefaults",
    "Column",
    "Command",
    "Creation",
    "Description",
    "Domain",
    "Effective",
    "Entry",
    "ExtensionPoint",
    "Field",
    "Finding",
    "Forwarding",
    "Item",
    "MemberChange",
    "Mention",
    "NewAsset",
    "ObjectWriter",
    "OpenTarget",
    "Operations",
    "Palette",
    "PatchRequest",
    "Picture",
    "Place",
    "Propagation",
    "QueryRequest",
    "Rank",
    "Request",
    "Steps",
    "Svg",
    "TreeBox",
    "UseReader",
    "Values",
    "asset_entry",
    "cascade",
    "draw_tree",
    "edited_default_text",
    "exports_holding",
    "finder_for_removals",
    "list_custom_version",
    "list_uses",
    "member_of",
    "mentions_in",
    "noun_of",
    "show_site",
    "shown_value",
    "squeeze",
]
