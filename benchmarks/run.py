"""Time Loomle through MCP and the CLI, and print a Markdown table. docs/performance.md gives the method.

Usage: python benchmarks/run.py CORPUS_PROJECTS_FOLDER [--assets 18000]
"""

import argparse
import os
import re
import shutil
import tempfile
import time
from pathlib import Path
from statistics import median

from clients import LOOMLE, Server, time_process

CHARACTER = "/Game/Variant_Combat/Blueprints/BP_CombatCharacter"
SMALL = "/Game/Variant_Combat/Blueprints/BP_CombatPlayerController"


def row(work: str, seconds: float, peak_bytes: int = 0, beside: str = "") -> None:
    shown = f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"
    print(f"| {work} | {shown} | {f'{peak_bytes / 1e6:.0f} MB' if peak_bytes else ''} | {beside} |", flush=True)


def writable_copy(source: Path, copy: Path) -> Path:
    shutil.copytree(source, copy, copy_function=shutil.copyfile)
    for folder in (copy, *(path for path in copy.rglob("*") if path.is_dir())):
        folder.chmod(0o755)
    return copy


def enlarged(source: Path, root: Path, assets: int) -> Path:
    """`source` with hard links to its own content, in numbered folders, until it holds `assets` packages."""
    shutil.copytree(source, root, copy_function=os.link)
    for number in range(assets // len(list((source / "Content").rglob("*.uasset")))):
        shutil.copytree(source / "Content", root / f"Content/Copy{number}", copy_function=os.link)
    time.sleep(2)  # the index trusts no time stamp that is younger
    return root


def graph(asset: str, name: str = "EventGraph") -> str:
    return f'target {{domain: graph, asset: "{asset}", name: "{name}"}}'


def query(target: str, *lines: str) -> str:
    return "\n".join([f"t = {target}", "query t", *lines])


def patch(target: str, *lines: str) -> str:
    return "\n".join([f"t = {target}", "patch t", *lines])


def chain(statements: int, event: str) -> list[str]:
    """A custom event and a row of Print String nodes."""
    lines = [f'{event} = {{palette: "custom_event"}}', f"add {event}"]
    for number in range((statements - 2) // 3):
        before = f"p{number - 1}" if number else event
        lines += [f'p{number} = {{palette: "call:PrintString"}}', f"add p{number} {before}.then -> p{number}.execute"]
    return lines + [f'set {event}.NodeComment = "{number}"' for number in range((statements - 2) % 3)]


def starting(project: Path) -> None:
    def start(on: Path | None) -> float:
        with Server(on) as server:
            return server.start_seconds

    bare, ours = map(median, zip(*((start(None), start(project)) for _ in range(9)), strict=True))
    row("MCP: start to `tools/list`", ours, beside=f"{ours / bare:.2f} times an empty server on the same SDK")
    small = query(f'target {{domain: blueprint, asset: "{CHARACTER}"}}')
    with Server(None) as empty, Server(project) as server:
        server.time(small)
        baseline = empty.time("", 200)
        row("MCP: small Query", server.time(small, 200), server.peak_bytes, f"an empty tool: {baseline * 1000:.2f} ms")


def reading(project: Path) -> None:
    blueprint = f'target {{domain: blueprint, asset: "{CHARACTER}"}}'
    with Server(project) as server:
        server.time(query(blueprint, "graphs"))
        names = re.findall(r'name: "([^"]+)"', server.answer)
        for name in names:  # fills the caches on disk
            server.time(query(graph(CHARACTER, name), "outline"))
    with Server(project) as server:
        server.time(query(graph(SMALL), "outline"))  # imports the handlers
        for when, repeats in (("first touch", 1), ("again", 21)):
            seconds = sum(server.time(query(graph(CHARACTER, name), "outline"), repeats) for name in names)
            row(f"MCP: `outline` of BP_CombatCharacter's graphs, {when}", seconds, server.peak_bytes)
        row("MCP: Palette search, first", server.time(query(graph(CHARACTER), 'palette entries "delay"')))
        words = ("print string", "branch", "for each", "cast to character", "get health", "set timer", "spawn")
        seconds = median(server.time(query(graph(CHARACTER), f'palette entries "{each}"')) for each in words)
        row("MCP: Palette search, later ones", seconds, server.peak_bytes)
        for work, text in {
            "class `defaults`": query(
                f'target {{domain: class, path: "{CHARACTER}.BP_CombatCharacter_C"}}', "defaults"
            ),
            "widget `tree`": query('target {domain: widget, asset: "/Game/Variant_Combat/UI/UI_LifeBar"}', "tree"),
            "`compile` of BP_CombatCharacter": patch(server.canonical(blueprint), "compile"),
        }.items():
            first = server.time(text)
            row(f"MCP: {work}", server.time(text, 9), server.peak_bytes, f"first: {first * 1000:.0f} ms")


def editing(project: Path) -> None:
    with Server(project) as server:
        for asset in (SMALL, CHARACTER):
            target = server.canonical(graph(asset))
            owner = server.canonical(f'target {{domain: blueprint, asset: "{asset}"}}')
            times = [
                server.time(patch(target, *chain(10, f"Probe{number}"))) + server.time(patch(owner, "save"))
                for number in range(6)
            ]
            first = f"first: {times[0] * 1000:.0f} ms"
            row(f"MCP: ten statements and `save`, {Path(asset).name}", median(times[1:]), server.peak_bytes, first)
        row(
            "MCP: `layout` of BP_CombatCharacter's event graph", server.time(patch(target, "layout")), server.peak_bytes
        )
        target = server.canonical(graph(SMALL))
        for statements in (100, 1000):
            row(
                f"MCP: {statements} statements",
                server.time(patch(target, *chain(statements, "Long"))),
                server.peak_bytes,
            )
            server.time(patch(target, "discard"))


def commands(project: Path, original: Path) -> None:
    file = f"Content/{CHARACTER.removeprefix('/Game/')}.uasset"
    here, ours = ("--project", str(project)), str(project / file)

    def lines(text: str) -> list[str]:
        return [part for line in text.splitlines() for part in ("-e", line)]

    defaults = f'target {{domain: class, path: "{CHARACTER}.BP_CombatCharacter_C"}}'
    for work, arguments in {
        "`query`, a summary": ["query", *here, *lines(query(f'target {{domain: blueprint, asset: "{CHARACTER}"}}'))],
        "`query`, an outline": ["query", *here, *lines(query(graph(CHARACTER), "outline"))],
        "`query`, a Palette search": ["query", *here, *lines(query(graph(CHARACTER), 'palette entries "delay"'))],
        "`patch`, a Class Default": ["patch", *here, *lines(patch(defaults, "set t.InitialLifeSpan = 3"))],
        "`text`": ["text", ours],
        "`diff`": ["diff", str(original / file), ours],
        "`render`": ["render", ours, "-o", str(project / "graph.svg")],
        "`check`, all of ThermoForgeDemo": ["check", *here],
    }.items():
        row(f"CLI: {work}", *time_process(LOOMLE, *arguments, statuses=(0, 1) if "`diff`" in work else (0,)))


def searching(project: Path, assets: int) -> None:
    started = time.perf_counter()
    for folder, _, names in os.walk(project):
        for name in names:
            with open(os.path.join(folder, name), "rb") as file:
                file.read(4096)
    loop = time.perf_counter() - started
    search = query("target {domain: asset}", 'assets "LifeBar"')
    with Server(project) as server:
        first = server.time(search)
        row(
            f"MCP: first `assets` search of {assets:,}",
            first,
            server.peak_bytes,
            f"{first / loop:.1f} times the 4 KB loop",
        )
        time.sleep(assets / 4000)  # the text index is built in the background
        row("MCP: that search again", server.time(search, 21), server.peak_bytes)
        blueprint = f'target {{domain: blueprint, asset: "{CHARACTER}"}}'
        server.time(query(blueprint, 'variables "Current HP"'))
        uses = query(
            blueprint, f"references to @{re.findall(r'variable .id: .(........)', server.answer)[0]} in project"
        )
        row("MCP: `references ... in project` there, first", server.time(uses), server.peak_bytes)
        row("MCP: `references ... in project` again", server.time(uses, 9), server.peak_bytes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", type=Path, help="the folder that holds ThermoForgeDemo")
    parser.add_argument("--assets", type=int, default=18_000, help="the size of the large project")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in ("LOOMLE_DATA_DIR", "LOOMLE_CACHE_DIR"):
            os.environ[name] = str(Path(scratch, name))
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        original = options.projects / "ThermoForgeDemo"
        project, to_link = (writable_copy(original, Path(scratch, name)) for name in ("Game", "Linked"))
        print("| Work | Time | Memory | Beside it |\n|---|---|---|---|")
        starting(project)
        reading(project)
        editing(project)
        commands(project, original)
        searching(enlarged(to_link, Path(scratch, "Large"), options.assets), options.assets)


if __name__ == "__main__":
    main()
