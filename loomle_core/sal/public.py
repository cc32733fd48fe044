"""The part of SAL that Domains use, through loomle_core.api."""

from loomle_core.sal.diagnostics import Diagnostic, SalError, did_you_mean
from loomle_core.sal.model import (
    MAX_EXACT_INTEGER,
    Binding,
    Comparison,
    Condition,
    Edge,
    Expr,
    Form,
    Junction,
    Local,
    Member,
    Name,
    Not,
    Page,
    Query,
    StableRef,
    Target,
)
from loomle_core.sal.model import Object as ObjectExpr  # `Object` and `Ref` are a package's, in the API
from loomle_core.sal.model import Ref as RefExpr
from loomle_core.sal.printer import format_expr
from loomle_core.sal.targets import TargetSpec
from loomle_core.sal.words import alias_for, is_identifier

__all__ = [
    "MAX_EXACT_INTEGER",
    "Binding",
    "Comparison",
    "Condition",
    "Diagnostic",
    "Edge",
    "Expr",
    "Form",
    "Junction",
    "Local",
    "Member",
    "Name",
    "Not",
    "ObjectExpr",
    "Page",
    "Query",
    "RefExpr",
    "SalError",
    "StableRef",
    "Target",
    "TargetSpec",
    "alias_for",
    "did_you_mean",
    "format_expr",
    "is_identifier",
]
