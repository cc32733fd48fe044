"""Corpus assets that the Blueprint and Graph tests share."""

from loomle_blueprint.model import blueprint_in
from loomle_core.api import Package
from tests.shared import CORPUS

CHARACTER = "/Game/Variant_Combat/Blueprints/BP_CombatCharacter"


def blueprint(asset=CHARACTER):
    return f'target {{domain: blueprint, asset: "{asset}"}}'


def graph(name="EventGraph", asset=CHARACTER):
    return f'target {{domain: graph, asset: "{asset}", name: "{name}"}}'


def load(path):
    """A private copy of the Blueprint in a corpus file."""
    file = CORPUS / path
    return blueprint_in(Package.from_bytes(file.read_bytes(), f"/Game/{file.stem}"))


def tamper(session, asset, change):
    """Rewrite an asset of a copied project, after `change(blueprint)`."""
    file = session.project.mounts.file_of(asset)
    package = Package.from_bytes(file.read_bytes(), asset)
    change(blueprint_in(package))
    file.write_bytes(package.to_bytes())
