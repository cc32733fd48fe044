"""SAL's syntax tree, and the helpers that spell it."""

from loomle_core.contract.domain import noun_of
from loomle_core.contract.extensions import Shell
from loomle_core.contract.operations import Steps
from loomle_core.contract.output import ObjectWriter, member_of
from loomle_core.contract.request import Place
from loomle_core.execution.nested import run_nested
from loomle_core.names import first_few, listed_names
from loomle_core.sal.diagnostics import Diagnostic
from loomle_core.sal.model import Binding, Comparison, Condition, Edge, Expr, Form, Junction, Not, Page, Query
from loomle_core.sal.model import Object as ObjectExpr
from loomle_core.sal.model import Ref as RefExpr
from loomle_core.sal.printer import format_expr, format_statement, format_target
from loomle_core.sal.words import alias_for, is_identifier

__all__ = [
    "Binding",
    "Comparison",
    "Condition",
    "Diagnostic",
    "Edge",
    "Expr",
    "Form",
    "Junction",
    "Not",
    "ObjectExpr",
    "ObjectWriter",
    "Page",
    "Place",
    "Query",
    "RefExpr",
    "Shell",
    "Steps",
    "alias_for",
    "first_few",
    "format_expr",
    "format_statement",
    "format_target",
    "is_identifier",
    "listed_names",
    "member_of",
    "noun_of",
    "run_nested",
]
