"""Written defaults, read the way a Patch reads them."""

import json

import pytest

from loomle_core.reflection.catalog import WRITTEN, Catalog
from loomle_core.reflection.defaults import Archetype, Defaults
from tests.support import Session

UNKNOWN = "?"


@pytest.mark.parametrize("release", [(4, 27), (5, 2), (5, 7)])
def test_each_default_reads_as_a_value_of_its_property(tmp_path, release):
    descriptor = {"FileVersion": 3, "EngineAssociation": "{}.{}".format(*release)}
    (tmp_path / "Empty.uproject").write_text(json.dumps(descriptor))
    catalog, wrong, count = Catalog(release, [WRITTEN]), [], 0
    with Session(tmp_path).workspace() as workspace:
        reflection = workspace.reflection
        defaults = Defaults(reflection, None)
        for each in filter(None, map(catalog.get, catalog.paths())):
            subobjects = [(reflection.require(sub.cls).path, sub.defaults) for sub in each.subobjects]
            for owner, texts in [(each.path, each.defaults), *subobjects]:
                for key, text in texts.items():
                    member = reflection.property(owner, key.partition(".")[0])
                    found = member and defaults.inherited(owner, member, [Archetype({key: text}, each.path)])
                    count += 1
                    if not member or bool(found.likely) == (text == UNKNOWN):
                        wrong.append(f"{each.name}.{key} = {text}")
    assert count > 800
    assert wrong == []
