"""The components that a project's C++ constructor makes, where it makes them in the usual, plain way."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from loomle_core.api import Workspace, reflected

_COMMENT = re.compile(r'("(?:\\.|[^"\\\n])*")|//[^\n]*|/\*.*?\*/', re.DOTALL)
_SHAPES = re.compile(r"DefaultSubobject|SetRootComponent|\bRootComponent\s*=(?!=)")
_TOUCHES = re.compile(rf"{_SHAPES.pattern}|SetupAttachment|AttachTo|DestroyComponent")
_BRANCH = re.compile(r"\b(?:else|for|while|switch|return)\b|#\s*(?:el|if(?!\s+WITH_EDITOR))")
_IF = re.compile(r"(?<!#)\bif\s*\(")
_NAME = r'(?:\w+\s*\(\s*)*"(?P<name>\w[\w ]*)"(?:\s*\))*'
_CREATE = re.compile(
    r"(?P<held>(?:\w+\s*=\s*)+)(?:ObjectInitializer\s*\.\s*)?Create(?P<how>EditorOnly|Optional)?DefaultSubobject\s*"
    rf"<\s*(?:class\s+)?(?P<type>\w+)\s*>\s*\(\s*(?:this\s*,\s*)?{_NAME}\s*$"
)
_PARENT = r"(?:Get(?P<getter>\w+)\s*\(\s*\)|(?P<parent>\w+))"
_ATTACH = re.compile(rf"(?P<child>\w+)\s*->\s*(?:SetupAttachment|AttachToComponent)\s*\(\s*{_PARENT}\s*[,)]")
_GUARD = re.compile(rf"(?:(?:IsValid|ensure)\s*\(\s*)?{_PARENT}\s*(?:!=\s*(?:nullptr|NULL)\s*)?\)+\s*(?:\w|$)")
_ROOT = re.compile(rf"(?:\bRootComponent\s*=|\bSetRootComponent\s*\()\s*{_PARENT}[\s)]*$")


class Step(NamedTuple):
    """Components go by the variable that holds them."""

    verb: str
    """`create`, `attach` or `hold`."""
    variable: str
    other: str
    """The new component's name; the parent; or the variable whose component this one gets too."""
    type: str = ""
    is_editor_only: bool = False


def own_header(workspace: Workspace, cls: reflected.Definition) -> Path | None:
    """Of a class that the project itself declares in C++."""
    header = workspace.project.root / cls.origin.where.rpartition(":")[0]
    return header if cls.origin.source == "header" and header.is_relative_to(workspace.project.root) else None


def constructor_steps(workspace: Workspace, cls: reflected.Definition) -> list[Step] | None:
    """None where the source is out of sight, or does anything to its components that is not understood."""
    if (header := own_header(workspace, cls)) is None:
        return None
    module = next((folder for folder in header.parents if any(folder.glob("*.[Bb]uild.cs"))), header.parent)
    text = "\n".join(map(_code, [header, *sorted(module.rglob(f"{header.stem}.cpp"))]))
    bodies = [_body(text, found.end()) for found in re.finditer(rf"\bA{cls.name}\s*::\s*A{cls.name}\s*\(", text)]
    is_declared = re.search(rf"\bA{cls.name}\s*\(|GENERATED_UCLASS_BODY", text)
    body = "".join(bodies)
    if len(bodies) != bool(is_declared) or len(_SHAPES.findall(body)) != len(_SHAPES.findall(text)):
        return None
    steps = list(_guarded_steps(body.replace("this->", "")))
    return None if steps and (not all(steps) or _BRANCH.search(body)) else [step for each in steps for step in each]


def _guarded_steps(body: str) -> Iterator[list[Step]]:
    """Of each statement that touches components. The only `if` that is understood asks whether one exists."""
    blocks: list[str] = []
    for statement, end in re.findall(r"([^;{}]*)([;{}])", body):
        if _TOUCHES.search(statement):
            guards = [_GUARD.match(it.strip()) for text in (*blocks, statement) for it in _IF.split(text)[1:]]
            held = [Step("hold", name, name) for each in guards if each and (name := each["getter"] or each["parent"])]
            yield [*held, *steps] if all(guards) and (steps := _steps(statement)) else []
        blocks = [*blocks, statement] if end == "{" else blocks[:-1] if end == "}" else blocks


def _code(file: Path) -> str:
    return _COMMENT.sub(lambda found: found[1] or " ", file.read_text("utf-8", "replace"))


def _body(text: str, start: int) -> str:
    """From the parameters to the closing brace."""
    depth = 0
    for brace in re.finditer(r"[{}]", text[start:]):
        depth += 1 if brace[0] == "{" else -1
        if not depth and not text[start + brace.end() :].lstrip().startswith((",", "{", ")")):
            return text[start : start + brace.end()]
    return text[start:]


def _steps(statement: str) -> list[Step]:
    if found := _CREATE.search(statement):
        *others, variable = re.findall(r"\w+", found["held"])
        made = Step("create", variable, found["name"], found["type"], found["how"] == "EditorOnly")
        return [made, *(Step("hold", other, variable) for other in others)]
    if found := _ATTACH.search(statement):
        return [Step("attach", found["child"], found["getter"] or found["parent"])]
    found = _ROOT.search(statement)
    return [Step("hold", "RootComponent", found["getter"] or found["parent"])] if found else []
