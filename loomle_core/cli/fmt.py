"""`loomle fmt`."""

import json
import sys
from typing import Annotated

import typer

from loomle_core.cli.inputs import File, Lines, read_sal
from loomle_core.cli.output import show
from loomle_core.execution.registry import Registry


def fmt(
    file: File = None,
    lines: Lines = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the normalized JSON instead.")] = False,
) -> None:
    """Print SAL text in its canonical form.

    Takes a Query, a Patch, Object Text or Result Text, and needs no project.
    """
    language = Registry().language
    document = language.parse(read_sal(file, lines))
    text = json.dumps(document.to_json(), indent=2, ensure_ascii=False) if as_json else language.format(document)
    if sys.stdout.isatty():
        show(text, sal=True)
    else:  # The text is the user's own and may replace its source, so no character of it is escaped.
        print(text, flush=True)
