"""Whatever goes wrong in a request ends as a diagnostic."""

import logging
import sqlite3
from dataclasses import replace

from loomle_core.package import PackageError
from loomle_core.sal.diagnostics import SalError, Span

_log = logging.getLogger("loomle")


def as_refusal(error: Exception) -> SalError:
    if isinstance(error, SalError):
        return error
    if isinstance(error, PackageError):
        return SalError("validation.package_invalid", error.message, actual={"reason": error.reason})
    if isinstance(error, OSError | sqlite3.Error):
        hint = "Check free disk space and permissions, of the project and of Loomle's data folder."
        return SalError("runtime.io_error", f"A file could not be read or written: {error}", suggestion=hint)
    _log.debug("unexpected error", exc_info=error)
    return SalError(
        "runtime.client_error",
        f"Loomle failed unexpectedly ({type(error).__name__}: {error}).",
        suggestion="This is a bug; please report it with the request.",
    )


def located(error: SalError, span: Span | None) -> SalError:
    """`error`, pointing at `span` unless it knows a better place."""
    return SalError.of([each if each.span else replace(each, span=span) for each in error.diagnostics])
