"""Add what real Blueprints of 4.9 to 4.18 hold to `loomle_core/package/shown_forms.json`.

python scripts/learn_shown_forms.py FILE_OR_FOLDER...
"""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from loomle_core.package import Package, PackageError, shown_forms
from loomle_core.package.legacy import as_stored
from loomle_core.package.refusals import has_gate

TABLE = Path(shown_forms.__file__).with_suffix(".json")
MODULES = tuple(
    f"/Script/{name}." for name in ("BlueprintGraph", "UMGEditor", "AIGraph", "UnrealEd", "Engine", "CoreUObject")
)
# Other structs have changed since, or belong to one project.
STRUCTS = "Vector|Vector2D|Rotator|Transform|Color|LinearColor"
PLAIN_DEFAULTS = re.compile(rf"Transform\..*|default (Array\()?((?!Struct)[\w ]+|Struct\(({STRUCTS})\))\)?")


def forms_of(package: Package) -> Iterator[str]:
    with as_stored(package):
        for export in package.exports:
            if export.flags & export.DEFAULT_OBJECT:
                yield from filter(PLAIN_DEFAULTS.fullmatch, shown_forms.forms_in(export, export.whole_body))
            elif export.class_path.startswith(MODULES):
                yield from shown_forms.forms_in(export, export.whole_body)


def main(places: list[Path]) -> None:
    table = {form: set(minors) for form, minors in json.loads(TABLE.read_bytes()).items()}
    for file in (each for place in places for each in (place.rglob("*.u[am]*") if place.is_dir() else [place])):
        try:
            package = Package.from_bytes(file.read_bytes(), f"/Game/{file.stem}")
            forms = set(forms_of(package)) if has_gate(package) and package.version.engine >= (4, 9) else set()
        except PackageError:
            continue
        for form in forms:
            if not form.startswith("undecoded"):
                table.setdefault(form, set()).add(package.version.engine[1])
    lines = (f"{json.dumps(form)}: {sorted(minors)}" for form, minors in sorted(table.items()))
    TABLE.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main([Path(each) for each in sys.argv[1:]])
