"""How many of a project's engine calls the catalog knows, and how many of its K2 nodes can be made again.

python -m tests.graph.unseen_projects FOLDER...
"""

import sys
from collections import Counter
from pathlib import Path

from loomle_blueprint.model import blueprint_in
from loomle_core.reflection.catalog import catalog_of
from loomle_core.testing import Session
from tests.blueprint.masks import STRUCTURAL, site_of, unlearned
from tests.graph.recreation import outcome_of, trials
from tests.graph.redeclaring import redeclared
from tests.reflection.test_catalog_coverage import engine_calls


def count_calls(folder):
    counts = Counter()
    for (release, owner, name, _), count in engine_calls(folder).items():
        found = catalog_of(release).get(owner)
        is_known = found and any(each.name.lower() == name.lower() for each in found.functions)
        counts["known calls" if is_known else "unknown calls"] += count
    return counts


def writable_nodes(package):
    """Those in animation graphs too."""
    blueprint = blueprint_in(package)
    graphs = blueprint.graphs if blueprint and not package.why_unwritable() else ()
    nodes = (node for graph in graphs if not graph.why_nodes_are_read_only for node in graph.nodes)
    return [node for node in nodes if "K2Node" in node.class_name]


def outcomes(session, name):
    """Each K2 node of a package, how making it again went, and what differs."""
    with unlearned(session, name):
        for node, outcome, found in list(trials(session, name, nodes_of=writable_nodes)):
            if "K2Node" not in node.class_name:
                continue
            if outcome == "not removable":
                outcome = outcome_of(found := redeclared(session, name, node))
            if outcome == "different":
                is_same_shape = not any(each[0] in ("refused", "pins", *STRUCTURAL) for each in found)
                outcome = "same pins" if is_same_shape else "refused" if found[0][0] == "refused" else outcome
            yield node, outcome, found


def count_nodes(folder):
    session, counts = Session(folder), Counter()
    files = site_of(session).package_files()
    for name in [name for name, (file, _) in sorted(files.items()) if b"K2Node_" in Path(file).read_bytes()]:
        for node, outcome, found in outcomes(session, name):
            counts[outcome] += 1
            if outcome != "equal":
                print(f"  {outcome} {node.class_name} {name} {node.name} {found[:2]}"[:600])
    return counts


if __name__ == "__main__":
    total = Counter()
    for folder in map(Path, sys.argv[1:]):
        counts = count_calls(folder) + count_nodes(folder)
        print(folder.name, dict(counts), flush=True)
        total += counts
    print("all", dict(total))
