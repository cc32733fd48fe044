"""The `loomle` command."""

import atexit
import gc
import io
import os
import sys

from loomle_core.cli.windows import as_typed, naming_broken_pipes


def main() -> None:
    # Start-up makes over 100,000 objects that all stay alive. Collecting them would only slow it.
    gc.set_threshold(300_000)
    atexit.register(gc.freeze)  # nor need they be collected on the way out
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # closed by whoever started us
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
        elif os.name == "nt" and mode == "w" and not getattr(sys, name).isatty():
            setattr(sys, name, naming_broken_pipes(getattr(sys, name)))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n", line_buffering=True)

    from loomle_core.cli.app import app
    from loomle_core.parallel import allow_helpers

    allow_helpers()

    # On Windows, typer would otherwise expand `*`, `~` and `%NAME%` inside SAL text.
    app([as_typed(argument) for argument in sys.argv[1:]], prog_name="loomle", windows_expand_args=False)
