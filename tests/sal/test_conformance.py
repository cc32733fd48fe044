"""Every case in sal.jsonl, whose outputs were recorded from Loomle 0.7.14."""

import json

import pytest

from loomle_core.sal.model import Result
from tests.sal.support import CASES, LANGUAGE, PARSERS, refusal

VALID = [pytest.param(case, id=case["name"]) for case in CASES if "error" not in case]
INVALID = [pytest.param(case, id=case["name"]) for case in CASES if "error" in case]


def as_doubles(data):
    """Comparable text in which 1 equals 1.0, but 0 is neither -0 nor false."""
    return json.dumps(json.loads(json.dumps(data), parse_int=float), sort_keys=True)


@pytest.mark.parametrize("case", VALID)
def test_valid_text_gives_the_recorded_json_and_text(case):
    document = PARSERS[case["form"]](case["text"])
    assert as_doubles(document.to_json()) == as_doubles(case["normalized"])
    assert LANGUAGE.format(document) == case["canonical"]
    assert LANGUAGE.parse(case["text"]) == document
    assert LANGUAGE.format(LANGUAGE.parse(case["canonical"])) == case["canonical"]


@pytest.mark.parametrize("case", VALID)
def test_recorded_json_prints_as_the_recorded_text(case):
    kind, data = type(PARSERS[case["form"]](case["text"])), case["normalized"]
    if kind is Result:
        data = {**data, "diagnostics": [{"severity": "error", "code": "runtime.x", "message": "m"}]}
    assert LANGUAGE.format(kind.from_json(data)) == case["canonical"]


@pytest.mark.parametrize("case", INVALID)
def test_invalid_text_gives_the_recorded_code_and_line(case):
    fault = refusal(case["text"], PARSERS[case["form"]])
    assert fault.code == case["error"]["code"]
    assert case["error"]["line"] in (None, fault.span.line)
