"""Each statement on assets from before 5.6 and from 5.6, real and built here: saved, reopened and checked."""

from types import SimpleNamespace

import pytest

from loomle_core.api import Export, Package, uasset
from tests.widget.trees import (
    GAUGE,
    HUD,
    INVALID,
    LAYOUT,
    NAME_PLATE,
    OLD_GAUGE,
    PAD,
    PLAY_GAME,
    PRESS_KEY,
    new,
    source_tree,
)

ERAS = {
    "5.6": (HUD, {"canvas": "CanvasPanel_20", "first": "ProgressBar", "text": "Text"}),
    "built": (GAUGE, {"canvas": "CanvasPanel_20", "first": "ProgressBar", "text": "Text"}),
    "built 5.1": (OLD_GAUGE, {"canvas": "CanvasPanel_20", "first": "ProgressBar", "text": "Text"}),
    "5.1": (PLAY_GAME, {"canvas": "CanvasPanel_295", "first": "TextBlock_99", "text": "TextBlock_159"}),
}


@pytest.fixture(params=ERAS)
def era(request, opened):
    asset, names = ERAS[request.param]
    return SimpleNamespace(asset=opened(asset), has_guids="5.1" not in request.param, **names)


def assert_copy_is_in_step(asset):
    package = asset.package
    copy = package.asset.properties["GeneratedClass"].properties["WidgetTree"]

    def shape(tree):
        return {name: each and (each[0], each[3:]) for name, each in tree.items()}

    assert shape(source_tree(package, copy)) == shape(source_tree(package))


@pytest.mark.covers("widget.patch.add.panel", "widget.patch.add.sibling")
def test_add(era):
    asset, before = era.asset, era.asset.children(era.canvas)
    answer = asset.commit(
        new("Last", "Button"), new("Lead", "TextBlock"), new("Next", "Image"), new("Caption", "TextBlock"),
        f"add Last to t.{era.canvas}", f"add Lead before t.{era.first}", "add Next after Lead", "add Caption to Last",
    )  # fmt: skip
    assert asset.children(era.canvas) == ["Lead", "Next", *before, "Last"]
    assert (asset.slot("Last").class_name, asset.slot("Caption").class_name) == ("CanvasPanelSlot", "ButtonSlot")
    assert answer.values["Last.Caption"]["id"] == asset.id("Caption") and "domain: blueprint" in answer.handoff(
        "compile"
    )
    assert {"Last", "Next"} <= asset.fields().keys() and "Lead" not in asset.fields()
    assert ("WidgetVariableNameToGuidMap" in asset.stored) == ("GeneratedVariables" in asset.stored) == era.has_guids
    assert_copy_is_in_step(asset)


@pytest.mark.covers("widget.patch.add.root", "widget.patch.remove")
def test_remove_everything_and_add_a_root(era):
    asset = era.asset
    root = asset.stored["WidgetTree"].properties["RootWidget"].name
    asset.patch(new("Top", "Overlay"), "add Top", refused=INVALID)
    asset.commit(f"invoke t.{root} Remove(force: true)")
    assert asset.query("tree").comments == ["empty WidgetTree"] and not asset.stored["WidgetTree"].properties
    assert not any(name in asset.stored for name in ("Bindings", "GeneratedVariables", "WidgetVariableNameToGuidMap"))
    assert not asset.getters(era.first) and era.first not in asset.fields()
    asset.commit(new("Top", "Overlay"), "add Top")
    assert list(asset.query("tree").values) == ["Top"]


@pytest.mark.covers("widget.patch.add.named_slot")
def test_offer_a_named_slot_and_fill_it(era, opened):
    asset = era.asset
    asset.commit(new("Extra", "NamedSlot"), f"add Extra to t.{era.canvas}")
    assert asset.stored["GeneratedClass"].properties["NamedSlots"] == ["Extra"]
    other = {HUD[1]: "/Game/Variant_Combat/UI/UI_LifeBar", PLAY_GAME[1]: "/Game/Widget/HUD/WBP_Balloon"}.get(
        asset.name, PAD[1]
    )
    host = opened((asset.session.root.name, other))
    root = host.stored["WidgetTree"].properties["RootWidget"].name
    host.commit(
        new("Stack", "Overlay"), f'Inner = {{palette: "widget.blueprint:{asset.name}"}}', new("Icon", "Image"),
        f"wrap t.{root} with Stack", "add Inner to Stack", "add Icon to Inner.NamedSlots.extra",
    )  # fmt: skip
    (record,) = host.widget("Inner").properties["NamedSlotBindings"]
    assert (record["Name"], record["Content"].name) == ("Extra", "Icon") and "Slot" not in record["Content"].properties
    assert record.get("Guid") == asset.widget("Extra").properties.get("SlotGuid")
    host.patch(new("More", "Image"), "add More to t.Inner.NamedSlots.Extra", refused=INVALID)
    wrong = host.patch(new("More", "Image"), "add More to t.Inner.NamedSlots.Nope", refused=INVALID)
    assert list(wrong.diagnostics[0].supported) == ["Extra"]
    # Now each would hold the other.
    circular = asset.patch(
        f'Loop = {{palette: "widget.blueprint:{other}"}}', f"add Loop to t.{era.canvas}", refused=INVALID
    )
    assert "would contain itself" in circular.diagnostics[0].message
    host.commit("replace t.Inner with t.Icon")
    assert host.children("Stack") == [root, "Icon"] and host.widget("Inner") is None


def test_an_expandable_area_has_native_slots(opened):
    hud = opened(GAUGE)
    hud.commit(
        new("Area", "ExpandableArea"), new("Go", "Button"), "add Area to t.CanvasPanel_20",
        "add Go to Area.NamedSlots.Body", "move t.Text to Area.NamedSlots.Header",
    )  # fmt: skip
    stored = hud.widget("Area").properties
    assert (stored["HeaderContent"].name, stored["BodyContent"].name) == ("Text", "Go")
    assert hud.query("widgets", 'where name = "Go"').values["Go"]["bIsVariable"]


def test_a_child_fills_an_inherited_slot(opened):
    child, layout = opened(("FrontendUI", "/Game/UI/Widget/WBP_CAW_StoryScreen")), opened(LAYOUT)
    child.commit("invoke t.WBP_Template_Layout Remove(force: true)")

    def derive(package):
        parent = package.import_object(
            f"{layout.name}.WBP_Template_Layout_C", "/Script/UMG.WidgetBlueprintGeneratedClass"
        )
        cls = package.asset.properties["GeneratedClass"]
        package.asset.properties["ParentClass"] = cls.super = cls.tail.super = parent

    child.tamper(derive)
    child.commit(new("Logo", "Image"), "add Logo to t.NamedSlots.NamedSlot_CenterExtendPoint")
    assert list(child.query("tree").values) == ["WBP_CAW_StoryScreen", "WBP_CAW_StoryScreen.Logo"]
    assert "NamedSlot_CenterExtendPoint" not in child.stored["GeneratedClass"].properties["AvailableNamedSlots"]
    layout.patch("remove t.NamedSlot_CenterExtendPoint", refused=INVALID)
    layout.commit('invoke t.NamedSlot_CenterExtendPoint Rename(displayName: "Middle")')
    assert child.stored["WidgetTree"].properties["NamedSlotBindings"]["Middle"].name == "Logo"


@pytest.mark.covers(
    "widget.patch.set.field", "widget.patch.reset.field", "widget.patch.set.slot_field", "widget.patch.reset.slot_field"
)
def test_set_and_reset(era):
    asset, text = era.asset, era.text
    offsets = dict(source_tree(asset.package)[text][2][1]["LayoutData"]["Offsets"])
    asset.commit(
        f'set t.{text}.Text = "Héllo \\"you\\""', f"set t.{text}.Visibility = Collapsed",
        f"set t.{text}.ShadowOffset = {{X: 2, Y: 3}}", f'set t.{text}.Margin = "(Top=5)"',
        f"set t.{text}.Slot.LayoutData.Offsets.Left = 12", f"set t.{text}.Slot.ZOrder = 4",
    )  # fmt: skip
    _, own, (_, slot), *_ = source_tree(asset.package)[text]
    assert str(asset.widget(text).properties["Text"]) == 'Héllo "you"' and own["Margin"] == {"Top": 5}
    assert own["Visibility"] == "ESlateVisibility::Collapsed" and own["ShadowOffset"] == {"X": 2, "Y": 3}
    assert slot["LayoutData"]["Offsets"] == offsets | {"Left": 12} and slot["ZOrder"] == 4
    asset.commit(f"reset t.{text}.Visibility", f"reset t.{text}.Slot.LayoutData", f"set t.{text}.Slot.ZOrder = 0")
    _, own, (_, slot), *_ = source_tree(asset.package)[text]
    assert "Visibility" not in own and not {"LayoutData", "ZOrder"} & slot.keys()


def test_a_border_and_its_slot_agree(opened):
    plate = opened(NAME_PLATE)
    plate.commit("set t.Border_61.Padding = {Left: 9}", "set t.T_LEVEL.Slot.HorizontalAlignment = HAlign_Right")
    plate.commit("invoke t.T_LEVEL Remove(force: true)", new("Icon", "Image"), "add Icon to t.Border_61")
    for stored in (plate.widget("Border_61").properties, plate.slot("Icon").properties):
        assert (stored["Padding"]["Left"], stored["HorizontalAlignment"]) == (9, "HAlign_Right")


@pytest.mark.covers("widget.patch.set.bIsVariable")
def test_is_variable(era):
    asset, name = era.asset, era.canvas
    before = asset.fields().keys()
    asset.commit(f"set t.{name}.bIsVariable = true")
    assert asset.fields().keys() - before == {name}
    assert (name in [each["VarName"] for each in asset.stored.get("GeneratedVariables", ())]) == era.has_guids
    graph = asset.session.target("graph", asset=asset.name, name="EventGraph")
    node = asset.session.commit(graph, f'get = {{palette: "get:{name}"}}', "add get").meta.resolved_refs["get"]
    assert "must stay a variable" in repr(asset.patch(f"reset t.{name}.bIsVariable", refused=INVALID))
    asset.session.commit(graph, f"remove @{node['identityPath'][0]}")
    asset.commit(f"reset t.{name}.bIsVariable")
    assert asset.fields().keys() == before and "bIsVariable" not in asset.widget(name).properties


@pytest.mark.covers("widget.patch.move")
def test_move(era):
    asset, (first, second, *rest) = era.asset, era.asset.children(era.canvas)
    slot, layout = asset.slot(first).name, source_tree(asset.package)[first][2]
    asset.commit(f"move t.{first} after t.{second}")
    assert asset.children(era.canvas) == [second, first, *rest] and asset.slot(first).name == slot
    asset.commit(new("Inner", "CanvasPanel"), f"add Inner to t.{era.canvas}", f"move t.{first} to Inner")
    assert asset.children("Inner") == [first] and source_tree(asset.package)[first][2] == layout
    asset.commit(
        new("Row", "HorizontalBox"), "add Row to t.Inner", f"move t.{first} to Row", f"move t.{second} before t.{first}"
    )
    assert asset.children("Row") == [second, first] and source_tree(asset.package)[first][2][1] == {}
    assert "into itself" in repr(asset.patch("move t.Inner to t.Row", refused=INVALID))
    assert_copy_is_in_step(asset)


@pytest.mark.covers("widget.patch.wrap", "widget.patch.replace.promote")
def test_wrap_and_unwrap(era):
    asset, (first, second, *rest) = era.asset, era.asset.children(era.canvas)
    before = source_tree(asset.package)
    asset.commit(new("Frame", "Border"), f"wrap t.{first} with Frame")
    assert asset.children("Frame") == [first] and source_tree(asset.package)["Frame"][2] == before[first][2]
    asset.commit(f"replace t.Frame with t.{first}")
    assert source_tree(asset.package) == before
    asset.patch(new("Frame", "Border"), f"wrap [t.{first}, t.{second}] with Frame", refused=INVALID)
    asset.patch(new("Box", "VerticalBox"), f"wrap [t.{first}, t.{era.canvas}] with Box", refused=INVALID)
    asset.commit(new("Box", "VerticalBox"), f"wrap [t.{second}, t.{first}] with Box")
    assert asset.children(era.canvas) == ["Box", *rest] and asset.children("Box") == [second, first]
    asset.patch(f"replace t.Box with t.{first}", refused=INVALID)
    assert_copy_is_in_step(asset)


@pytest.mark.covers("widget.patch.replace.palette")
def test_replace_keeps_name_id_children_and_values(era):
    asset, before = era.asset, source_tree(era.asset.package)
    ids = asset.id(era.canvas), asset.id(era.text)
    asset.patch(new("x", "SizeBox"), f"replace t.{era.canvas} with x", refused=INVALID)
    if any(getter.pins[0].links for getter in asset.getters(era.text)):
        # A Set Text node would lose its target, and `replace` has no forced form to offer.
        lines = new("y", "EditableText"), f"replace t.{era.text} with y"
        (error, *_) = asset.patch(*lines, refused="validation.changes_other_nodes").diagnostics
        assert "force" not in error.suggestion
        asset.break_getters(era.text)
    asset.commit(
        new("x", "VerticalBox"),
        new("y", "EditableText"),
        f"replace t.{era.canvas} with x",
        f"replace t.{era.text} with y",
    )
    after = source_tree(asset.package)
    assert (asset.id(era.canvas), asset.id(era.text)) == ids and after[era.canvas][3] == before[era.canvas][3]
    assert after[era.text][0] == "/Script/UMG.EditableText" and after[era.text][2][0] == "/Script/UMG.VerticalBoxSlot"
    assert after[era.text][1]["Text"] == before[era.text][1]["Text"] and "Font" not in after[era.text][1]
    assert_copy_is_in_step(asset)


@pytest.mark.covers("widget.invoke.Duplicate")
def test_duplicate(era):
    asset, children = era.asset, era.asset.children(era.canvas)
    asset.commit(new("Box", "VerticalBox"), f"wrap t.{era.text} with Box", f'set t.{era.text}.Text = "Mine"')
    answer = asset.commit("invoke t.Box Duplicate() as twin", "set twin.RenderOpacity = 0.5")
    tree, (copy,) = source_tree(asset.package), asset.children("Box_1")
    assert asset.children(era.canvas) == [children[0], "Box", "Box_1", *children[2:]]
    assert tree["Box_1"][2] == tree["Box"][2] and tree["Box_1"][1] == {"RenderOpacity": 0.5}
    texts = [asset.widget(name).properties["Text"] for name in (era.text, copy)]
    assert texts[0].source == texts[1].source and texts[0].key != texts[1].key
    assert answer.meta.resolved_refs["twin"]["identityPath"] == [asset.id("Box_1")]
    assert_copy_is_in_step(asset)


def test_an_image_from_the_palette(opened):
    hud, texture = opened(GAUGE), Package.new("/Game/T_Heart", (5, 6))
    texture.add_export("T_Heart", "/Script/Engine.Texture2D", flags=Export.PUBLIC | Export.STANDALONE)
    texture.registry[:] = [uasset.RegistryRecord("T_Heart", "/Script/Engine.Texture2D", {"Dimensions": "64x16"})]
    (hud.session.root / "Content/T_Heart.uasset").write_bytes(texture.to_bytes())
    entry = hud.query('palette entries "heart"').values["T_Heart"]["palette"]
    hud.commit(f'Heart = {{palette: "{entry}"}}', "add Heart to t.CanvasPanel_20")
    brush = hud.widget("Heart").properties["Brush"]
    assert (brush["ResourceObject"].path, brush["ImageSize"]["X"]) == ("/Game/T_Heart.T_Heart", 64)


def test_a_dry_run_plans_and_changes_nothing(opened):
    host = opened(PRESS_KEY)
    lines = new("Icon", "Image"), "add Icon to t.Overlay_103", "set Icon.RenderOpacity = 0.5", "remove t.Overlay_103"
    answer = host.patch(*lines[:3], dry_run=True)
    effects = answer.meta.planned["effects"]
    assert [each["kind"] for each in effects] == ["create", "place", "set"] and list(answer.values) == [
        "WBP_CAW_PressAnyKey"
    ]
    assert effects[1]["after"]["path"] == "WBP_Template_Layout.Overlay_103.Icon" and effects[2]["after"] == "0.500000"
    assert effects[1]["target"] == {"ref": "Icon", "name": "Icon", "origin": "local"}
    assert "widgets: 3" in host.query().comments


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        ([new("A", "Image"), "add A to t.SizeBox_0"], "Overlay_19"),
        ([new("A", "Image"), "add A after t.Btn_Jump"], "holds one child, and has Btn_Jump"),
        ([new("A", "Image"), "add A to t.Thumbstick_Aim"], "not a panel"),
        ([new("A", "Image"), "add A before t.Overlay_19"], "not the child of a panel"),
        (["move t.SizeBox_0 to t.Btn_Jump"], "into itself"),
        (["move t.SizeBox_0 to (1, 2)"], "`to` a panel"),
        ([new("btn_jump", "Image"), "add btn_jump to t.Overlay_19"], "`btn_jump_1` is free"),
        ([new("Visibility", "Image"), "add Visibility to t.Overlay_19"], "inherited property"),
        (['invoke t.Btn_Jump Rename(displayName: "Size Box_0")'], "a widget of that name"),
        (['invoke t.Btn_Jump Rename(displayName: " . ")'], "empty"),
        (["set t.Btn_Jump.BackgroundColour = 1"], "BackgroundColor"),
        (["set t.Btn_Jump.Visibility = Gone"], "Collapsed"),
        (["set t.Btn_Jump.Slot.ZOrder = 1"], "HorizontalAlignment"),
        (["set t.Btn_Jump.Slot.Content = null"], "no field"),
        (["set t.Overlay_19.Slot.Padding.Left = 1"], "has no Slot"),
        (["set t.Btn_Jump.bIsVariable = 1"], "true or false"),
        ([new("A", PAD[1]), "add A to t.Overlay_19"], "would contain itself"),
        (['A = {palette: "widget.class:TextBlock", Txet: "a"}', "add A to t.Overlay_19"], "`Text`"),
        ([new("A", "Image"), "wrap t.Btn_Jump with A"], "VerticalBox"),
        ([new("A", "Image"), "replace t.Btn_Jump with A"], "handles On"),
    ],
)
def test_bad_input_is_refused_with_a_way_forward(opened, lines, said):
    assert said in repr(opened(PAD).patch(*lines, refused=INVALID))


def test_statements_of_other_domains(opened):
    hud = opened(GAUGE)
    hud.patch('set t.BlueprintDescription = "a"', refused="capability.mixed_patch_interfaces_unavailable")
    hud.patch('set t.Txt.Text = "a"', refused="resolution.widget_not_found")
    assert "save: already clean" in hud.patch("save").comments
