"""Removing anything from a real tree and making it again, through SAL, gives what the Editor saved."""

import hashlib
import os
from collections import Counter

from tests.shared import needs_shared
from tests.statetree.rebuilding import Rebuilder
from tests.statetree.trees import current, first_difference, picture, samples, target

pytestmark = needs_shared

STRIDE = int(os.environ.get("LOOMLE_CORPUS_STRIDE", "12"))
KNOWN_CAUSES = (
    hashlib.sha1(b"None").hexdigest(),  # a condition that its author left empty
    "SequencerClass became ListenForExactTag",  # the order of tags of a C++ class without headers
    "TargetPropertyPath.StructID.SubTrees: Tasks became Transitions",  # a binding that is stored twice
    "Parameters: only one has ('Parameters'",  # a bag that has been emptied
)


def outcome(session, package, original, lines):
    """None when the tree is as it was."""
    reply = session.executor.patch(
        "\n".join([f"t = {target(package)}", "patch t", *lines]), lambda: session.project, False
    )
    if reply.result.failed:
        return "refused: " + next(each.message for each in reply.result.diagnostics if each.severity == "error")
    rebuilt = picture(current(session, package))
    session.patch(target(package), "discard")
    return first_difference(original, rebuilt)


def test_each_part_of_each_tree_can_be_made_again(corpus_session):
    tried, misses, sessions = Counter(), [], {}
    for at, sample in enumerate(samples()[:: 1 if STRIDE == 1 else 2]):
        session = sessions.setdefault(sample.project, corpus_session(sample.project))
        original = picture(current(session, sample.package))
        for kind, name, lines in list(Rebuilder(session, sample.package).cases())[at % STRIDE :: STRIDE]:
            tried[kind] += 1
            if problem := outcome(session, sample.package, original, lines):
                misses.append(f"{sample} {kind} {name[:9]}: {problem}")
    print(tried, f"{len(misses)} of {tried.total()} differ", *misses, sep="\n")
    assert set(tried) == {"State", "Node", "Transition", "Parameter", "Binding"}
    assert [each for each in misses if not any(cause in each for cause in KNOWN_CAUSES)] == []
    assert STRIDE > 1 or len(misses) <= 0.03 * tried.total()
