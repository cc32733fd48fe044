"""What holds in every Blueprint that the Editor saves. Necessary for a sound asset, though not sufficient."""

from collections.abc import Iterator
from dataclasses import replace

from loomle_blueprint.checks import components, declarations, graphs, pins
from loomle_blueprint.model import Blueprint, blueprint_in
from loomle_core.api import Finding, Package, PackageError, Workspace

_OLDEST_CHECKED = (4, 8)  # the nodes of older files are not read
# Before 4.19 the Editor saved nodes with the Guid or the pins of an earlier state.
_MENDED_ON_LOADING = ("blueprint.variable_node", "blueprint.variable_node_type", "blueprint.pin_name")


def check_blueprint(workspace: Workspace, package: Package) -> Iterator[Finding]:
    blueprint = None
    try:
        if package.version.engine >= _OLDEST_CHECKED and (blueprint := blueprint_in(package)):
            for finding in _findings(blueprint):
                is_usual = package.legacy and finding.code in _MENDED_ON_LOADING
                yield replace(finding, severity="warning", is_leftover=True) if is_usual else finding
    except PackageError as error:
        if (
            blueprint and error.reason != "opaque"
        ):  # any other unreadable asset is for the package's own checks to report
            yield Finding("blueprint.unreadable", f"The Blueprint cannot be checked: {error.message}")


def _findings(blueprint: Blueprint) -> Iterator[Finding]:
    # State machines and rigs have rules of their own.
    scripts = [graph for graph in blueprint.graphs if graph.is_k2 and graph.root.is_k2 and not graph.is_leftover]
    yield from declarations.check_class(blueprint)
    yield from declarations.check_variables(blueprint)
    yield from declarations.check_events(scripts)
    yield from declarations.check_variable_nodes(blueprint, scripts)
    yield from components.check_components(blueprint)
    yield from graphs.check_lists(blueprint, scripts)
    for graph in scripts:
        yield from graphs.check_nodes(graph)
        yield from graphs.check_signature(graph)
        yield from pins.check_pins(graph)
    for graph in (
        each for each in blueprint.graphs if each.animation_role in ("pose", "rule") and not each.is_leftover
    ):
        yield from graphs.check_nodes(graph)
        yield from pins.check_pins(graph)
