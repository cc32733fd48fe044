"""An open Blueprint Target: what its references can name, and what a Patch prints."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from loomle_blueprint.model import Blueprint, Component, Graph, LocalVariable, Node, OtherAsset, Variable, named
from loomle_blueprint.printing import Printer
from loomle_blueprint.targets import blueprint_target, open_owner
from loomle_core.api import OpenTarget, PatchRequest, SalError, Target, Workspace

Subject = Variable | Graph | Component | Node


class OpenBlueprint(OpenTarget):
    noun = "Blueprint"

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint_target(blueprint), blueprint.package.name)
        self.blueprint = blueprint

    def identities(self, parent: object) -> Iterable[tuple[str, object]]:
        return ((each.id, each) for each in self._subjects_under(parent))

    def identity_of(self, subject: object) -> tuple[str, ...] | None:
        if isinstance(subject, LocalVariable):
            return subject.function.id, subject.id
        return (subject.id,) if isinstance(subject, Subject) else None

    def member(self, owner: object, name: str) -> object | None:
        if owner is self:
            return named(self.blueprint.declarations, name) or named(self.blueprint.components, name)
        if isinstance(owner, Component):
            return named(owner.children, name)
        return named(owner.local_variables, name) if isinstance(owner, Graph) else None

    def holds(self, subject: object) -> bool:
        return not isinstance(subject, Subject) or subject.exists

    def write_patched(self, patch: PatchRequest[Any], touched: Sequence[Any]) -> None:
        Printer(patch.out, self.blueprint).header(patch.leaves_unsaved, full=True)

    def _subjects_under(self, parent: object) -> Iterator[Subject]:
        if parent is self:
            yield from self.blueprint.declarations
            yield from self.blueprint.components
            for graph in self.blueprint.graphs:
                yield graph
                yield from graph.nodes
        elif isinstance(parent, Graph):
            yield from parent.local_variables


def open_blueprint(workspace: Workspace, target: Target) -> OpenBlueprint:
    blueprint = open_owner(workspace, target, "id")
    if isinstance(blueprint, OtherAsset):
        graphs = [graph.name for graph in blueprint.graphs]
        raise SalError(
            "capability.interface_unavailable",
            f"{blueprint.asset.path} is of the class {blueprint.export.class_name}, and holds no Blueprint.",
            matches=graphs or None,
            suggestion="Read its graphs by `name` in the graph Domain." if graphs else "Read it in the asset Domain.",
        )
    return OpenBlueprint(blueprint)
