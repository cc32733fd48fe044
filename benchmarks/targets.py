"""The calls that have a stated target, each beside its baseline."""

import json
import os
import re
import shutil
import socket
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.clients import Server, duration, megabytes, time_command, time_python
from benchmarks.projects import (
    CHARACTER,
    LARGEST,
    LARGEST_PROJECT,
    MEDIAN,
    MENU_PROJECT,
    SMALL_PROJECT,
    Projects,
    accepting,
    file_of,
)
from benchmarks.texts import ASSETS, chain, patch, query, target

COLUMNS = ("Work", "Target", "Measured", "Baseline", "Peak memory")
Rows = Iterator[tuple[str, str, str, str, int]]


def _times(ours: float, baseline: float) -> str:
    return f"{ours / baseline:.2f} × ({duration(ours)})"


def first_search(projects: Projects) -> Rows:
    project, ours, loops = projects.enlarged(18_000), [], []
    for _ in range(5):
        projects.forget()
        with Server(project) as server:
            server.rest()
            started = time.perf_counter()
            for folder, _, names in os.walk(project):
                for name in names:
                    with open(os.path.join(folder, name), "rb") as file:
                        file.read(4096)
            loops.append(time.perf_counter() - started)
            ours.append(server.time(query(ASSETS, 'assets "LifeBar"')))
            peak = server.peak_bytes
    measured, loop = _times(median(ours), median(loops)), f"reading 4 KB of each file: {duration(median(loops))}"
    yield "First `assets` search, 18,000 assets", "2.4 ×", measured, loop, peak


def indexed_search(projects: Projects) -> Rows:
    project = projects.enlarged(180_000)
    words = ("LifeBar", "combat", "Copy1234/", "IA_Jump", "StateTreeTask", "no such asset", "ShowWorldContext")
    with Server(project) as server:
        server.time(query(ASSETS, 'assets "Door"'))
        server.rest()
        slowest = max(server.time(query(ASSETS, f'assets "{word}"'), 3) for word in words)
        yield "`assets` search, 180,000 assets, slowest of seven", "30 ms", duration(slowest), "", server.peak_bytes
        times = []
        for number in range(5):
            shutil.copyfile(file_of(project, MEDIAN), file_of(project, f"/Game/Fresh{number}"))
            times.append(server.time(query(ASSETS, f'assets "Fresh{number}"')))
            assert f"/Game/Fresh{number}." in server.answer
        yield "The same for a file written just before", "30 ms", duration(median(times)), "", server.peak_bytes


def outline(projects: Projects) -> Rows:
    project, first, again = projects.copy(), [], []
    with Server(project) as server:
        server.time(query(target("blueprint", CHARACTER), "graphs"))
        names = re.findall(r'name: "([^"]+)"', server.answer)
    texts = [query(target("graph", CHARACTER, name), "outline", "page limit 200") for name in names]
    for _ in range(8):  # the first round fills the caches on disk
        with Server(project) as server:
            server.time(query(target("graph", MEDIAN), "outline"))
            server.rest()
            first.append(sum(map(server.time, texts)))
            again.append(sum(server.time(text, 21) for text in texts))
            peak = server.peak_bytes
    yield "`outline` of all graphs of BP_CombatCharacter, first touch", "37 ms", duration(median(first[1:])), "", peak
    yield "The same again", "7 ms", duration(median(again)), "", peak


def references(projects: Projects) -> Rows:
    blueprint = target("blueprint", CHARACTER)
    with Server(projects.enlarged(18_000)) as server:
        server.time(query(blueprint, 'variables "Current HP"'))
        uses = query(blueprint, f"references to @{re.findall(r'variable .id: .(.{8})', server.answer)[0]} in project")
        first = duration(server.time(uses))
        server.rest()
        again = f"{duration(server.time(uses, 9))} (first: {first})"
        yield "`references to ... in project`, 18,000 assets", "30 ms", again, "", server.peak_bytes


def grep(projects: Projects) -> Rows:
    words = ("MaxWalkSpeed", "Print String", "Damage", "Cube", "no such text")
    with Server(projects.enlarged(18_000)) as server:
        first = server.time(query(ASSETS, 'search "CameraBoom"'))
        yield "First `search`, 18,000 assets", "10 s", duration(first), "", server.peak_bytes
        server.rest()
        new = [server.time(query(ASSETS, f'search "{word}"')) for word in words]
        measured = f"{duration(max(new))} (median: {duration(median(new))})"
        yield "`search` for a new text once idle, slowest of five", "100 ms", measured, "", server.peak_bytes


def checking(projects: Projects) -> Rows:
    project = projects.enlarged(2_550)
    arguments = ("check", "--project", project, *accepting(project))
    cost = time_command(*arguments, repeats=1)
    yield "`loomle check`, 2,550 assets", "20 s", duration(cost.seconds), "", cost.peak_bytes
    os.unlink(file := file_of(project, MEDIAN))  # its copies are links to it
    shutil.copyfile(file_of(projects.corpus / SMALL_PROJECT, MEDIAN), file)
    cost = time_command(*arguments, repeats=1)
    yield "The same after one asset changed", "2 s", duration(cost.seconds), "", cost.peak_bytes


def palette(projects: Projects) -> Rows:
    words = ("delay", "print string", "branch", "for each", "cast to character", "get health", "set timer", "spawn")
    with Server(projects.copy()) as server:
        server.time(query(target("graph", CHARACTER), "outline"))
        server.rest()
        first, *later = (server.time(query(target("graph", CHARACTER), f'palette entries "{each}"')) for each in words)
        yield "Palette search", "10 ms", f"{duration(median(later))} (first: {duration(first)})", "", server.peak_bytes


def edit_and_save(projects: Projects) -> Rows:
    for size, project, asset, goal in (
        ("a median", projects.copy(), MEDIAN, "100 ms"),
        ("the largest", projects.copy(MENU_PROJECT), LARGEST, "300 ms"),
    ):
        with Server(project) as server:
            graph, owner = (server.canonical(target(domain, asset)) for domain in ("graph", "blueprint"))
            first, *later = (
                server.time(patch(graph, *chain(10, f"Probe{number}"))) + server.time(patch(owner, "save"))
                for number in range(6)
            )
            measured = f"{duration(median(later))} (first: {duration(first)})"
            yield f"Ten statements and `save`, {size} Blueprint", goal, measured, "", server.peak_bytes


def long_patch(projects: Projects) -> Rows:
    with Server(projects.copy()) as server:
        graph, times = server.canonical(target("graph", MEDIAN)), []
        for _ in range(3):
            times.append(server.time(patch(graph, *chain(1000))))
            server.time(patch(graph, "discard"))
        yield "1,000 statements, applied", "1 s", duration(median(times)), "", server.peak_bytes


def small_query(projects: Projects) -> Rows:
    text = query(target("blueprint", CHARACTER))
    with Server(None) as empty, Server(projects.copy()) as server:
        server.time(text)
        server.rest()
        bare, ours = map(median, zip(*((empty.time("", 50), server.time(text, 50)) for _ in range(9)), strict=True))
        more, baseline = f"{duration(ours - bare)} more", f"an empty tool: {duration(bare)}"
        yield "Small Query, round trip", "1 ms more", more, baseline, server.peak_bytes


def bridge_reply(projects: Projects) -> Rows:
    from tests.bridge.scripted import Bridge

    if not hasattr(socket, "AF_UNIX"):
        return
    project = projects.copy()
    fields = {"type": "/Script/BlueprintGraph.K2Node_CallFunction", "title": "Print String", "at": [160, 48]}
    value = {"kind": "object", "semanticTag": "node", "fields": fields}
    nodes = [{"target": {"kind": "local", "name": f"n{number}"}, "value": value} for number in range(2000)]
    bridge = Bridge(os.environ["HOME"], project).register()
    encoded = json.dumps({"statements": nodes}).encode()  # ahead of time, since that is the Editor's work

    def reply(call):
        write = call.write
        call.write = lambda data: write(data.replace(b'"OBJECT"', encoded))
        call.succeed(object="OBJECT")

    bridge.on_invoke = reply
    with Server(project) as server:
        seconds = server.time(query(target("graph", CHARACTER), "nodes"), 21)
        assert "n49 = " in server.answer
        yield "First page of a 2,000-statement reply from a Bridge", "49 ms", duration(seconds), "", server.peak_bytes
    bridge.exit()


def start(projects: Projects) -> Rows:
    project, ours, bare = projects.copy(), [], []
    for _ in range(9):
        bare.append(time_python("import os, mcp.server.stdio; os._exit(0)", 1))
        with Server(project) as server:
            ours.append(server.start_seconds)
            peak = server.peak_bytes
    baseline = f"importing the SDK: {duration(median(bare))}"
    yield "Start to `tools/list`", "1.15 ×", _times(median(ours), median(bare)), baseline, peak


def command(projects: Projects) -> Rows:
    cost = time_command("query", "--project", projects.copy(), text=query(target("blueprint", CHARACTER)), repeats=9)
    libraries = time_python("import blake3, lark, platformdirs, pluggy, sqlite3, typer", 9)
    baseline = f"importing its libraries: {duration(libraries)}"
    yield "`loomle query`, whole process", "550 ms", duration(cost.seconds), baseline, cost.peak_bytes


def memory(projects: Projects) -> Rows:
    for name in (LARGEST_PROJECT, MENU_PROJECT):
        peak = _peak_after_reading(projects.copy(name))
        yield f"Memory after reading every asset of {name}", "300 MB", megabytes(peak), "", peak


def _peak_after_reading(project: Path) -> int:
    with Server(project) as server:
        server.time(query(ASSETS, "assets", "page limit 200"))
        assert "next:" not in server.answer
        for path, cls in re.findall(r'path: "([^".]+)\.[^"]+", type: "([^"]+)"', server.answer):
            server.time(query(target("asset", path), "dependencies"))
            if cls.endswith("Blueprint"):
                server.time(query(target("blueprint", path), "graphs", "page limit 200"))
                for graph in re.findall(r'{asset: t, (id: "[^"]+")', server.answer):
                    server.time(query(f'target {{domain: graph, asset: "{path}", {graph}}}', "outline"))
                server.time(query(target("class", path), "defaults"))
        server.rest()
        return server.peak_bytes


def rows(projects: Projects, only: str) -> Iterator[tuple[str, ...]]:
    searches = (first_search, indexed_search, outline, references, grep, checking, palette)
    for measure in (*searches, edit_and_save, long_patch, small_query, bridge_reply, start, command, memory):
        if only in measure.__name__:
            yield from ((*cells, megabytes(peak)) for *cells, peak in measure(projects))
