"""A third party's plugin: a skill, two commands, and a Domain whose requests last until a test lets them end."""

import itertools
import time
from pathlib import Path

from loomle_core.api import Command, Domain, SalError, TargetSpec, hookimpl
from loomle_core.progress import Cancelled, report_progress

HERE = Path(__file__).parent


def wait_at_gate(workspace, target):
    print("A careless plugin prints to stdout.", flush=True)
    gate = HERE / target.fields["gate"]
    gate.with_suffix(".started").touch()
    try:
        for step in itertools.takewhile(lambda _: not gate.exists(), range(6000)):
            report_progress("Waiting", step % 20, 20)
            time.sleep(0.01)
    except Cancelled:
        gate.with_suffix(".cancelled").touch()
        raise
    gate.with_suffix(".finished").touch()
    raise SalError("resolution.target_not_found", f"Passed {gate.name} \x1b[2J \x9b \udc80 ß.")


@hookimpl
def loomle_domains():
    target = TargetSpec(fields=("gate",), canonical=("gate",))
    return [Domain(name="waiting", description="Waits.", target=target, card=HERE / "card.md", open=wait_at_gate)]


@hookimpl
def loomle_skills():
    return [HERE / "skills" / "tidy-up", HERE / "skills" / "absent"]


def greet(name: str, loud: bool = False):
    if name == "nobody":
        raise SalError("resolution.target_not_found", "There is nobody to greet.")
    print(f"Hello {name}{'!' * loud}")


@hookimpl
def loomle_commands():
    return [Command("greet", "Say hello.", lambda: greet), Command("crash", "Never loads.", lambda: 1 / 0)]
