"""How many of a project's variables come back as Unreal compiled them. It works on a temporary copy.

python -m tests.blueprint.unseen_variables FOLDER...
"""

import os
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from loomle_core.testing import Session, projects
from tests.blueprint.masks import site_of
from tests.blueprint.test_generated_fields import outcomes


def count_variables(root):
    session, counts = Session(root), Counter()
    files = site_of(session).package_files()
    for name in [name for name, (file, _) in sorted(files.items()) if b"NewVariables" in Path(file).read_bytes()]:
        for variable, outcome in outcomes(session, name):
            counts[outcome.partition(":")[0]] += 1
            if outcome not in ("equal", "read-only"):
                print(f"  {name} {variable} {outcome}"[:1200])
    session.executor.close()
    return counts


if __name__ == "__main__":
    total = Counter()
    for folder in map(Path, sys.argv[1:]):
        with TemporaryDirectory() as temporary:
            os.environ["LOOMLE_DATA_DIR"] = os.environ["LOOMLE_CACHE_DIR"] = temporary
            counts = count_variables(projects.copy_project(folder, Path(temporary, "Project")))
        print(folder.name, dict(counts), flush=True)
        total += counts
    print("all", dict(total))
