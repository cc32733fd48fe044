"""What Unreal's compiler would reject, judged from the files. No bytecode is made.

A plugin adds rules by returning functions from `loomle_extensions` for `COMPILE_RULES.name`. They run in `compile`
and in `loomle check`.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from loomle_blueprint.model import Blueprint, Node
from loomle_core.api import ExtensionPoint, Pin, Workspace

__all__ = ["COMPILE_RULES", "CompileRule", "Message"]


@dataclass(frozen=True)
class Message:
    rule: str
    """`loomle check` reports it under the code `compile.<rule>`."""
    text: str
    """What is wrong and how to put it right. The node's title is put before it; name any other subject yourself."""
    node: Node | None = None
    pin: Pin | None = None
    severity: Literal["error", "warning"] = "error"


CompileRule = Callable[[Workspace, Blueprint], Iterable[Message]]
"""Called with every Blueprint. It must say nothing about what reflection does not know."""

COMPILE_RULES: ExtensionPoint[CompileRule] = ExtensionPoint("blueprint.compile_rules")
