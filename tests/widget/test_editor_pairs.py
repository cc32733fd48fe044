"""The Editor's own widget edits, replayed as Patches."""

import pytest

from loomle_core.package import Export, Package
from loomle_core.sal.model import Object
from loomle_core.sal.printer import format_expr
from tests.editor_pairs import pairs

PAIRS = pairs("add_widget", "remove_widget", "set_widget_properties")


def expression(value):
    if isinstance(value, dict):
        return Object({key: expression(each) for key, each in value.items()})
    return value


def statements(pair):
    edit = pair.edit
    if edit["edit"] == "remove_widget":
        return [f"remove t.{edit['widget']}"]
    if edit["edit"] == "add_widget":
        name, place = edit["name"], f" to t.{edit['parent']}" if edit["parent"] else ""
        lines = [f'{name} = {{palette: "widget.class:{edit["class"]}"}}', f"add {name}{place}"]
        # The designer's only trace is a label, which a rename there and back leaves too.
        for item in edit.get("widget_starts_with", ()):
            assert item["path"] == "DisplayLabel"
            lines += [f'invoke {name} Rename(displayName: "{label}")' for label in ("Other", item["value"])]
        return lines
    items = [each for each in edit["set"] if not each["path"].startswith("bOverride")]
    return [f"set t.{edit['widget']}.{each['path']} = {format_expr(expression(each['value']))}" for each in items]


def supply_named_assets(pair, session):
    """The pairs lack the assets that they name, so each gets a stand-in of the class that the Editor imported."""
    values = [each["value"] for each in pair.edit.get("set", ()) if str(each["value"]).startswith("/Game/")]
    for path in values:
        wanted, package = pair.package("after").find_import(path), Package.new(path.partition(".")[0], (5, 6))
        package.add_export(wanted.name, wanted.class_path, flags=Export.PUBLIC | Export.STANDALONE)
        file = session.root / f"Content/{package.name.removeprefix('/Game/')}.uasset"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(package.to_bytes())


@pytest.mark.skipif(not PAIRS, reason="needs ../shared")
def test_every_pair_is_replayed():
    assert len(PAIRS) == 142


@pytest.mark.parametrize("pair", PAIRS, ids=str)
def test_the_result_is_the_editors(pair, tmp_path):
    session = pair.session(tmp_path)
    supply_named_assets(pair, session)
    session.patch(session.target("widget", asset=pair.asset), *statements(pair), save=True)
    assert pair.differences(session, generated_class=pair.edit["compiled_before_save"]) == []
