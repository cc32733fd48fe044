import json
from pathlib import Path

import pytest

from loomle_core.execution.registry import Registry
from loomle_core.sal.diagnostics import SalError
from loomle_core.sal.language import Language

CASES = [json.loads(line) for line in Path(__file__).with_name("sal.jsonl").read_bytes().split(b"\n") if line]

# Made at import, before the fixture that redirects the cache folder, so it takes no cache.
LANGUAGE = Language(Registry().language.dialects)
PARSERS = {
    "query": LANGUAGE.parse_query,
    "patch": LANGUAGE.parse_patch,
    "object": LANGUAGE.parse_objects,
    "result": LANGUAGE.parse_result,
}

GUID = "0a9f6c3e-1b72-4d85-a3c9-5e8d2f41b760"
GRAPH = f'g = target {{domain: graph, asset: "/Game/A.A", blueprintId: "{GUID}", id: "{GUID}"}}\n'
BLUEPRINT = f'b = target {{domain: blueprint, asset: "/Game/A.A", id: "{GUID}"}}\n'


def refusal(text, parse=LANGUAGE.parse):
    with pytest.raises(SalError) as caught:
        parse(text)
    return caught.value.diagnostics[0]
