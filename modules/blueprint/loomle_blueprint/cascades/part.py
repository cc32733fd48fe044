"""The Blueprint Domain's part in every cascade, whichever Domain starts it."""

from loomle_blueprint.cascades.callables import update_overrides
from loomle_blueprint.cascades.compiled import update_compiled
from loomle_blueprint.cascades.namesakes import explains
from loomle_blueprint.cascades.nodes import update_nodes
from loomle_blueprint.cascades.stored import update_stored
from loomle_blueprint.cascades.subobjects import update_subobjects
from loomle_blueprint.model import blueprint_in
from loomle_core.api import Cascade, Package, Propagation


def _update(propagation: Propagation, package: Package) -> None:
    blueprint = blueprint_in(package)
    if blueprint:
        update_overrides(propagation, blueprint)
        update_nodes(propagation, blueprint)
    if not propagation.member.scope:
        update_stored(propagation, package)
        update_subobjects(propagation, package, blueprint)
        update_compiled(propagation, package, blueprint)


PART = Cascade(update=_update, explains=explains)
