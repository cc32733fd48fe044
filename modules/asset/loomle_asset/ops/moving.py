"""`rename`, `delete`, `replace` and `fix redirectors`."""

from typing import Any

from loomle_asset.target import Asset, Folder
from loomle_core.api import Operations, PatchRequest, SalError, asset_index, fold, sal

operations = Operations()

_MOST_EXPLAINED = 10


def _start(patch: PatchRequest[Any], subject: Asset | Folder) -> str:
    """Returns the path that the statement acts on."""
    if patch.statements[1:]:
        message = f"`{patch.statement.kind}` needs a Patch of its own, which may end with `save`."
        hint = "Put the other statements in another Patch of the same text."
        raise SalError("validation.finalization_must_be_independent", message, suggestion=hint)
    patch.workspace.drafts.pop(fold(subject.package_name or ""), None)
    return subject.given_path


@operations.edit(
    "rename", "Rename or move the asset or folder. All that refers to it follows.", on=(Asset, Folder), files_only=True
)
def rename(patch: PatchRequest[Any], subject: Asset | Folder) -> None:
    _tell(patch, asset_index.move_assets(patch.workspace, _start(patch, subject), patch.statement["to"]))


@operations.edit("delete", "Delete the asset or folder, unless it is in use.", on=(Asset, Folder), files_only=True)
def delete(patch: PatchRequest[Any], subject: Asset | Folder) -> None:
    _tell(patch, asset_index.delete_assets(patch.workspace, _start(patch, subject)))


@operations.edit("replace", "Give all uses to another asset, and delete this one.", on=Asset, files_only=True)
def replace(patch: PatchRequest[Any], subject: Asset) -> None:
    _tell(patch, asset_index.replace_asset(patch.workspace, _start(patch, subject), patch.statement["with"]))


@operations.edit(
    "fix", "Point the users of redirectors past them, and delete them.", on=(Asset, Folder), files_only=True
)
def fix(patch: PatchRequest[Any], subject: Asset | Folder) -> None:
    report = asset_index.fix_redirectors(patch.workspace, _start(patch, subject))
    _tell(patch, report)
    if not report.deleted and not report.redirectors:
        patch.effect("no redirectors are there")


def _tell(patch: PatchRequest[Any], report: asset_index.MoveReport) -> None:
    opened = patch.opened
    if isinstance(opened, Asset) and patch.workspace.state(opened.given_path.partition(".")[0]).current is None:
        opened.target = Folder(opened.given_path).target
    if report.moved:
        what = sal.listed_names([f"{old} to {new}" for old, new in report.moved.items()], 1)
        patch.effect(f"moved {what}", f"would move {what}")
    if names := report.deleted:
        what = sal.listed_names(names, 1)
        patch.effect(f"removed {what}", f"would remove {what}")
    if count := len(report.rewritten):
        patch.effect(f"other files that follow: {count}")
    by_reason: dict[str, list[str]] = {}
    for name, why in report.redirectors.items():
        by_reason.setdefault(why, []).append(name)
    lines = sal.first_few([f"{sal.listed_names(names, 1)}: {why}" for why, names in by_reason.items()], _MOST_EXPLAINED)
    if lines:
        heading = f"Redirectors that stay, since a use cannot be rewritten: {len(report.redirectors)}."
        hint = "They keep those uses working. Once the uses are mended, `fix redirectors` deletes them."
        patch.out.warn("validation.redirector_left", "\n".join([heading, *lines]), suggestion=hint)
