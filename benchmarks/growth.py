"""What ten times the input costs. The cost of the smallest input, which is start-up, is taken off both sizes."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.clients import Cost, Server, duration, megabytes, time_command
from benchmarks.projects import MEDIAN, Projects, file_of
from benchmarks.texts import ASSETS, additions, chain, patch, query, target

COLUMNS = ("Work", "Sizes", "Time", "Ratio", "Memory", "Ratio")
Measure = Callable[[Projects, int], Cost]

_ROUNDS = 4
_TREE = "/Game/Variant_Combat/Blueprints/AI/ST_CombatEnemy"
_GUID = "f6ccb525-41ce-9c6f-07e1-a597e340a600"
_CANONICAL = f'target {{domain: graph, asset: "{MEDIAN}", blueprintId: "{_GUID}", id: "{_GUID}"}}'
_WIDGET = "/Game/Variant_Combat/UI/UI_LifeBar"


def _quickest(*arguments: str | Path, text: str = "") -> Cost:
    """Noise only adds, and would swamp the differences taken here."""
    return min(time_command(*arguments, text=text, repeats=1) for _ in range(2 * _ROUNDS))


def indexing(projects: Projects, assets: int) -> Cost:
    return time_command("query", "--project", projects.enlarged(assets), text=query(ASSETS, "assets"), repeats=1)


def parsing(_: Projects, statements: int) -> Cost:
    return _quickest("fmt", text=patch(_CANONICAL, *chain(statements)))


def _patching(domain: str, asset: str, lines: Callable[[int], list[str]], then: str = "") -> Measure:
    """With `then`, the lines only prepare, and that statement is timed: once, or for each new object if it has `@`."""

    def measure(projects: Projects, size: int) -> Cost:
        with Server(projects.copy()) as server:
            opened, times, peaks = server.canonical(target(domain, asset)), [], []
            for _ in range(_ROUNDS):
                server.rest()
                times.append(server.time(patch(opened, *lines(size))))
                if then:
                    made = re.findall(r'"identityPath":\["([^"]+)"\]', server.answer)
                    each = [then.replace("@", f"@{id}") for id in made] if "@" in then else [then]
                    times[-1] = server.time(patch(opened, *each))
                peaks.append(server.peak_bytes)
                server.time(patch(opened, "discard"))
            return Cost(min(times), peaks[0])

    return measure


def _command(name: str) -> Measure:
    def measure(projects: Projects, count: int) -> Cost:
        project = projects.copy()
        with Server(project) as server:
            server.time(patch(server.canonical(target("graph", MEDIAN)), *nodes(count)))
        time_command("save", "--project", project, repeats=1)
        before = [file_of(projects.corpus / project.name, MEDIAN)] * (name == "diff")
        return _quickest(name, *before, file_of(project, MEDIAN), *["--project", project] * (name == "check"))

    return measure


def checking_a_project(projects: Projects, assets: int) -> Cost:
    return time_command("check", "--project", projects.enlarged(assets), repeats=1)


def nodes(count: int) -> list[str]:
    return chain(3 * count)


def variables(count: int) -> list[str]:
    return additions(count, 'palette: "blueprint.variable", type: "float"', "t.V")


def functions(count: int) -> list[str]:
    return additions(count, 'palette: "blueprint.graph.function"')


def components(count: int) -> list[str]:
    return additions(count, 'palette: "blueprint.component:SceneComponent"')


def widgets(count: int) -> list[str]:
    return additions(count, 'palette: "widget.class:Button"', place="to t.Overlay_0")


def states(count: int) -> list[str]:
    return additions(count, 'palette: "state_tree.state", Name: S#', place="to t.Root.Children")


def own_members(count: int) -> list[str]:
    """Custom events, each followed by a call to the one before."""
    lines = additions(count, 'palette: "custom_event"', "E")
    for number in range(1, count):
        lines += [
            f'c{number} = {{palette: "call:E{number - 1}"}}',
            f"add c{number} E{number}.then -> c{number}.execute",
        ]
    return lines


_ACTOR = "/Game/Variant_Combat/Blueprints/BP_CombatPlayerController"
MEASURES: dict[str, tuple[Measure, int, int]] = {
    "indexing, assets": (indexing, 80, 18_000),
    "parsing SAL, statements": (parsing, 5, 5000),
    "parsing a package with `text`, nodes": (_command("text"), 2, 300),
    "Patch that adds nodes": (_patching("graph", MEDIAN, nodes), 2, 300),
    "Patch that removes nodes": (_patching("graph", MEDIAN, nodes, "remove @"), 2, 300),
    "Patch that adds events and calls them": (_patching("graph", MEDIAN, own_members), 2, 50),
    "Patch that adds variables": (_patching("blueprint", MEDIAN, variables), 2, 50),
    "Patch that removes variables": (_patching("blueprint", MEDIAN, variables, "remove @"), 2, 50),
    "Patch that adds functions": (_patching("blueprint", MEDIAN, functions), 2, 50),
    "Patch that adds components": (_patching("blueprint", _ACTOR, components), 2, 50),
    "Patch that adds widgets": (_patching("widget", _WIDGET, widgets), 2, 50),
    "Patch that removes widgets": (_patching("widget", _WIDGET, widgets, "remove @"), 2, 50),
    "Patch that adds States": (_patching("state_tree", _TREE, states), 2, 50),
    "`layout`, nodes": (_patching("graph", MEDIAN, nodes, "layout"), 2, 300),
    "`diff`, nodes": (_command("diff"), 2, 300),
    "`check` of one package, nodes": (_command("check"), 2, 300),
    "`check` of a project, assets": (checking_a_project, 80, 300),
}


def rows(projects: Projects, only: str) -> Iterator[tuple[str, ...]]:
    for work, (measure, least, size) in MEASURES.items():
        if only in work:
            start, *costs = (measure(projects, each) for each in (least, size + least, 10 * size + least))
            seconds = [max(each.seconds - start.seconds, 0.001) for each in costs]
            sizes = [max(each.peak_bytes - start.peak_bytes, 1_000_000) for each in costs]
            times = " → ".join(map(duration, seconds)), f"{seconds[1] / seconds[0]:.1f}"
            memory = " → ".join(map(megabytes, sizes)), f"{sizes[1] / sizes[0]:.1f}"
            yield work, f"{size:,} → {10 * size:,}", *times, *memory
