"""Why a package may not be changed or written now. Each reason names every file concerned and a way forward."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from loomle_core.package import Package
from loomle_core.project.editor_records import is_listening, registration_of, runtimes_of
from loomle_core.project.editors import editors_on
from loomle_core.project.link_records import LinkedEditor, linked_editors, may_check_out
from loomle_core.project.names import PACKAGE_SUFFIXES
from loomle_core.project.project import Project
from loomle_core.project.staging.files import is_read_only
from loomle_core.sal.diagnostics import Diagnostic, SalError, Severity


def changed_on_disk(names: Sequence[str], severity: Severity = "error") -> Diagnostic:
    return Diagnostic(
        "validation.changed_on_disk",
        f"{', '.join(names)} changed on disk after edits were staged. Reads show the file; the edits are kept aside.",
        severity,
        suggestion="Send `rebase`, or run `loomle rebase`, to replay the edits on the new file. `discard` drops them.",
    )


def damaged(names: Sequence[str], severity: Severity = "error") -> Diagnostic:
    message = f"The staged copy of {', '.join(names)} is damaged. Reads show the file."
    hint = "`loomle rebase` makes it again from its Patches."
    return Diagnostic("validation.save_failed", message, severity, suggestion=hint)


def obstacles_to_writing(
    project: Project, files: Sequence[Path], severity: Severity = "error", through_link: bool = True
) -> list[Diagnostic]:
    """What the user can clear without changing the edit. A Patch warns of these, and `save` refuses."""
    will_check_out = through_link and may_check_out() and link_for_saving(project)
    found = [] if will_check_out else read_only(files, severity)
    existing = [file for file in files if file.exists()]
    if existing and (obstacle := editor_obstacle(project, existing, through_link)):
        found.append(replace(obstacle, severity=severity))
    return found


def read_only(files: Sequence[Path], severity: Severity = "error") -> list[Diagnostic]:
    if not (locked := [str(file) for file in files if is_read_only(file)]):
        return []
    message = f"Saving is refused while these files are read-only: {', '.join(locked)}"
    hint = "Check them out or lock them in source control, then save."
    return [Diagnostic("validation.save_failed", message, severity, suggestion=hint)]


def link_for_saving(project: Project) -> LinkedEditor | None:
    """The one Editor whose Link can be used. Beside a Bridge, the files are not the engine."""
    linked = linked_editors(project)
    is_usable = len(linked) == 1 and not linked[0].problem and not any(map(is_listening, runtimes_of(project)))
    return linked[0] if is_usable else None


def editor_obstacle(project: Project, files: Sequence[Path] = (), through_link: bool = True) -> Diagnostic | None:
    """Why an open Editor forbids saving over these files."""
    linked = linked_editors(project)
    if not (editors := list(dict.fromkeys([*editors_on(project), *(each.pid for each in linked)]))):
        return None
    if len(editors) > 1 or len(linked) > 1:
        hint = "Close them, or all but one that runs the Link, then save."
    elif any(map(is_listening, runtimes_of(project))):
        hint = "Close it, then save."
    elif not linked:
        hint = "Close it, then save. To save beside it, run `loomle link install` and restart it."
    elif problem := linked[0].problem:
        hint = f"{problem.message} {problem.suggestion}"
    elif texts := [file.name for file in files if file.suffix.lower() not in PACKAGE_SUFFIXES]:
        hint = f"The Link cannot make it reload {', '.join(texts)}. Close it, then save."
    elif through_link:
        return None
    else:
        hint = "Try again, or close it."
    message = (
        f"An Unreal Editor (process {', '.join(map(str, editors))}) has this project open and would overwrite "
        "its files, so saving over an existing package is refused."
    )
    return Diagnostic("capability.save_unavailable", message, suggestion=hint)


def no_editor(tool: str, project: Project) -> SalError:
    if editors_on(project):
        advice = "An Editor has the project open, but neither the Link nor a Bridge answers. Wait if it is still"
        advice += " starting; otherwise run `loomle link install` and restart it."
    elif registration_of(project):
        advice = f"Open {project.uproject.name} in the Unreal Editor, and wait until `status` says ready."
    else:
        advice = f"Run `loomle link install` if you have not, then open {project.uproject.name} in the Unreal Editor."
    return SalError(
        "project.offline",
        f"No Editor is connected, and `{tool}` needs one. Nothing was done.",
        suggestion=f"{advice} sal_query and sal_patch need no Editor.",
    )


def require_editable(project: Project, package: Package) -> None:
    """Refuse a package that can never be written as it is."""
    if project.mounts.is_engine_content(package.name):
        hint = "Copy the asset into the project and edit the copy."
        raise SalError("validation.package_read_only", f"{package.name} is engine content.", suggestion=hint)
    if refusal := package.why_unwritable():
        raise not_editable(project, package, *refusal)


def not_editable(project: Project, package: Package, reason: str, message: str) -> SalError:
    resave = f'UnrealEditor-Cmd "{project.uproject}" -run=ResavePackages -Package={package.name}'
    return SalError(
        "validation.package_read_only",
        f"{package.name} cannot be edited from files: {message}",
        actual={"reason": reason},
        suggestion=f"Have Unreal resave it: {resave} (UE4Editor-Cmd in Unreal 4)." if reason == "too_old" else None,
    )
