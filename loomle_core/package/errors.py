"""The one exception of this layer, and the limits past which it is raised."""

from typing import Literal, NamedTuple

MAX_FILE_SIZE = 2**31 - 1
MAX_NESTING = 64
MAX_OUTER_DEPTH = 256

Reason = Literal[
    # The bytes cannot be read.
    "lfs_pointer",
    "empty",
    "truncated",
    "cooked",
    "not_a_package",
    "too_old",
    "too_new",
    "too_large",
    "corrupt",
    # The package can be read but not rewritten.
    "licensee",
    "bulk_data",
    "unsupported_section",
    "round_trip",
    # The edit cannot be written.
    "opaque",
    "dangling_ref",
    "name_conflict",
    "invalid_value",
]


class PackageError(Exception):
    """A package cannot be read, or an edit cannot be written. The message names the cause and the next step."""

    def __init__(self, reason: Reason, message: str) -> None:
        super().__init__(reason, message)
        self.reason: Reason = reason
        self.message = message

    def __str__(self) -> str:
        return self.message


class Refusal(NamedTuple):
    """Why a readable package must not be rewritten."""

    reason: Reason
    message: str


def corrupt(what: str) -> PackageError:
    return PackageError("corrupt", f"The package is damaged: {what}. Restore it from version control or a backup.")


def too_large() -> PackageError:
    return PackageError("too_large", "The package is larger than 2 GiB. Use the Unreal Editor for it.")


def truncated() -> PackageError:
    return PackageError(
        "truncated", "The package is cut short. Finish copying it, or restore it from version control or a backup."
    )
