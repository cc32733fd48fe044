"""`loomle verify --self-test`: Unreal's verdict on every kind of edit, in a report that holds nothing private."""

import platform
import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from loomle_core.execution.executor import Executor
from loomle_core.execution.registry import Registry
from loomle_core.execution.sal_files import requests_in
from loomle_core.execution.verify.expectations import authored_objects
from loomle_core.execution.verify.runner import Run, Trial, plan_trials, run_trials
from loomle_core.execution.verify.sample_edits import SELF_TEST, Kind, broken_on_purpose, make_edits
from loomle_core.names import first_few
from loomle_core.project.staging.folders import work_folder
from loomle_core.reflection.engines import Engine

_MOST_LINES_EACH, _LONGEST_LINE = 3, 200
_WRITE_NOTHING = {"save", "discard", "rebase", "compile"}
_PROBES = {"replaced": "a loaded asset's file can be replaced", "reloaded": "a script can reload an asset"}
# A path on disk may hold spaces, so all is dropped up to the end of its line or quotation.
_PATH_ON_DISK = re.compile(r"(?<![\w/])(?:[A-Za-z]:[\\/]|\\\\|\.\.[\\/]|/(?!Game/|Script/|Engine/)(?=\S))[^\n'\"]*")


class Report(NamedTuple):
    text: str
    passed: bool


def run_self_test(engine: Engine, editor: Path, registry: Registry, log: Path, timeout: float) -> Report:
    with tempfile.TemporaryDirectory(prefix="loomle-", ignore_cleanup_errors=True) as folder:
        root = Path(folder, "Project")
        with closing(Executor(registry)) as executor:
            project, kinds = make_edits(root, engine, executor)
            with executor.files(project).workspace() as workspace:
                trials = plan_trials(workspace, [])
                for trial in (each for each in trials if each.subject):
                    trial.expected += authored_objects(workspace.read(trial.package))
            controls = broken_on_purpose(executor)
        shutil.rmtree(work_folder(project), ignore_errors=True)
        plain = (each.package for each in trials if each.subject and not each.subject["blueprint"])
        files = ((name, project.mounts.file_of(name)) for name in plain)
        probe = next(({"package": name, "file": str(file)} for name, file in files), None)
        run = run_trials(editor, project, trials, log, timeout, probe)
    return _report(engine, registry, kinds, trials, controls, run)


def _report(
    engine: Engine, registry: Registry, kinds: list[Kind], trials: list[Trial], controls: list[str], run: Run
) -> Report:
    broken = [each for each in trials if each.package in controls]
    trials = [each for each in trials if each not in broken]
    kinds = [each for each in kinds if not each.absent_domain and not set(each.packages) & set(controls)]
    failed = [each for each in trials if each.failures]
    doubtful = {each.title for each in kinds for trial in failed if trial.package in each.packages}
    unmade = [each for each in kinds if each.refusal]
    is_heard = all(each.verdict.get("outcome") == "errors" for each in broken)
    is_logged = all(each.verdict.get("messages") for each in broken)
    # The exit status does not count: a commandlet fails once any error is logged, as the broken Blueprint's are.
    passed = bool(trials) and is_heard and not (failed or unmade)

    release = ".".join(map(str, engine.version))
    compared = sum(each.agreed for each in trials)
    lines = [
        f"Loomle {version('loomle-core')} self-test: {'passed' if passed else 'FAILED'}",
        f"Unreal {release}, {platform.system()}, Python {platform.python_version()}",
        f"kinds of edit: {len(kinds)}, in a failed asset: {len(doubtful)}, not made: {len(unmade)}",
        f"assets: {len(trials)}, failed: {len(failed)}",
        f"values and objects read back: {compared} of {sum(len(each.expected) for each in trials)}",
        f"compile status is readable: {_answer(any(each.verdict.get('status') for each in trials))}",
        f"a broken Blueprint is reported: {_answer(is_heard if broken else None)}",
        f"its errors are in the log: {_answer(is_logged if broken else None)}",
        *(f"{words}: {_answer(run.probes.get(probe))}" for probe, words in _PROBES.items()),
        f"not tried: {', '.join(_untried(registry)) or 'nothing'}",
        *filter(None, [run.ending]),
        *(f"NOT MADE {each.title}: {_shareable(each.refusal)}" for each in unmade),
    ]
    for trial in failed:
        titles = "; ".join(each.title for each in kinds if trial.package in each.packages)
        lines += [f"FAILED {trial.package} ({titles})", *_abridged(trial.failures)]
    return Report("\n".join(lines), passed)


def _untried(registry: Registry) -> Iterator[str]:
    """The statements that no sample edit holds."""
    requests = [request for file in registry.extensions(SELF_TEST) for request in requests_in(file)]
    for domain in registry.domains:
        text = "\n".join(each.body for each in requests if each.domain == domain)
        used = {verb or name for verb, name in re.findall(r"(?m)^(?!invoke)(\w+)|^invoke \S+ (\w+)", text)}
        declared = dict.fromkeys(edit.name or edit.verb for edit in registry.declarations(domain).edits)
        yield from (f"{domain} {each}" for each in declared if each not in used and each not in _WRITE_NOTHING)


def _abridged(failures: Sequence[str]) -> list[str]:
    return [f"  {_shareable(each)}" for each in first_few(failures, _MOST_LINES_EACH)]


def _shareable(text: str) -> str:
    return _PATH_ON_DISK.sub("<path>", text.partition("\n")[0])[:_LONGEST_LINE]


def _answer(known: bool | None) -> str:
    return "unknown" if known is None else "yes" if known else "no"
