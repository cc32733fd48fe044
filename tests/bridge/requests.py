"""Requests on a Blueprint of ThermoForgeDemo."""

from functools import cache

from tests.server.host import CHARACTER
from tests.shared import CORPUS
from tests.support import Session

PACKAGE = CHARACTER.partition(".")[0]
FILE = f"Content/{PACKAGE.removeprefix('/Game/')}.uasset"
DESCRIBE = 'set t.BlueprintDescription = "Edited"'


@cache
def _target(domain):
    named = {"name": "EventGraph"} if domain == "graph" else {}
    return Session(CORPUS / "projects/ThermoForgeDemo").target(domain, asset=CHARACTER, **named)


def query(*lines, domain="blueprint"):
    return "\n".join([f"t = {_target(domain)}", "query t", *lines])


def patch(*lines, domain="blueprint"):
    return "\n".join([f"t = {_target(domain)}", "patch t", *lines])
