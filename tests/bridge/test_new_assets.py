"""Creating an asset while an Editor has the project open."""

from tests.asset.making import ACTION, asset


def test_an_asset_is_created_and_saved_beside_an_editor_but_not_edited(root, tools_for, start_editor):
    tools, editor, header = tools_for(root), start_editor(root), f"t = {asset('/Game/IA_Dash', ACTION)}\npatch t\n"
    assert "after `save`" in tools.ask("sal_patch", text=header + 'create {palette: "asset.input_action"}')
    tools.ask("sal_patch", text=header + "save")
    assert (root / "Content/IA_Dash.uasset").exists()
    assert "only on files" in tools.refused("sal_patch", text=header + "set t.bConsumeInput = false")
    assert not editor.invoked("sal.patch")
