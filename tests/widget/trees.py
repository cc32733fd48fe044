"""The Widget Blueprints that the tests edit, and a view of a saved tree that uses none of the Domain."""

from dataclasses import dataclass

from loomle_core.api import Export, Package
from loomle_core.package.compare import snapshot
from tests.support import Session

HUD = ("ThermoForgeDemo", "/Game/ThirdPerson/Blueprints/ThermalUI_WGT")  # 5.6
TOUCH = ("ThermoForgeDemo", "/Game/Input/Touch/UI_TouchSimple")  # 5.6, with event nodes
COUNTER = ("TutorialStateTree", "/Game/Variant_Shooter/UI/UI_ShooterBulletCounter")  # 5.6, with an animation
LAYOUT = ("FrontendUI", "/Game/UI/WBP_Template_Layout")  # 5.6, offers Named Slots
PRESS_KEY = ("FrontendUI", "/Game/UI/Widget/WBP_CAW_PressAnyKey")  # 5.6, fills one
PLAY_GAME = ("DungeonGeneratorDemo", "/Game/Widget/HUD/WBP_PlayGame")  # 5.1, with function bindings
NAME_PLATE = ("NarximGASExample", "/Game/UI/WBP_NamePlate")  # 5.4
SLIDER = ("UltimateCommonUIMenu", "/Game/CommonUI/Foundation/Buttons/BPW_OptionSlider")  # 5.4, with bindings and focus
NOTIFICATION = ("UltimateCommonUIMenu", "/Game/CommonUI/Foundation/Notification/UI_Notification")  # 5.4, animated
DEMO = "Demo"
OLD = "Old"  # an empty project of 5.1, whose Widgets store no Guids
OLD_GAUGE = (OLD, "/Game/UI/WBP_Gauge")
GAUGE = (DEMO, "/Game/UI/WBP_Gauge")  # made by `build`, with a Get node
PAD = (DEMO, "/Game/UI/WBP_Pad")  # made by `build`, with an event node
INVALID = "validation.widget_patch_invalid"


def new(name, cls):
    return f'{name} = {{palette: "widget.class:{cls}"}}'


def build(session):
    """Add GAUGE and PAD to a project."""
    for _, name in (GAUGE, PAD):
        target = f'target {{domain: asset, path: "{name}", type: "/Script/UMGEditor.WidgetBlueprint"}}'
        session.patch(target, 'create {palette: "asset.widget_blueprint"}', save=True)
    Asset(session, GAUGE[1]).commit(
        new("CanvasPanel_20", "CanvasPanel"), new("ProgressBar", "ProgressBar"), new("Text", "TextBlock"),
        "add CanvasPanel_20", "add ProgressBar to CanvasPanel_20", "add Text to CanvasPanel_20",
        "set Text.bIsVariable = true", 'set Text.Text = "0"', "set Text.Font.Size = 30",
        "set Text.Slot.LayoutData.Offsets = {Left: 5, Top: 8}", "set ProgressBar.Slot.ZOrder = 2",
    )  # fmt: skip
    Asset(session, PAD[1]).commit(
        new("Overlay_19", "Overlay"), new("SizeBox_0", "SizeBox"), new("Btn_Jump", "Button"),
        new("Thumbstick_Aim", "Image"), "add Overlay_19", "add SizeBox_0 to Overlay_19", "add Btn_Jump to SizeBox_0",
        "add Thumbstick_Aim to Overlay_19",
    )  # fmt: skip
    for (_, name), entry in ((GAUGE, "get:Text"), (PAD, "on:Btn_Jump.OnPressed")):
        graph = session.target("graph", asset=name, name="EventGraph")
        session.commit(graph, f'node = {{palette: "{entry}"}}', "add node")


@dataclass
class Asset:
    session: Session
    name: str

    def __post_init__(self):
        self.target = self.session.target("widget", asset=self.name)

    def query(self, *lines, **options):
        return self.session.query(self.target, *lines, **options)

    def patch(self, *lines, **options):
        return self.session.patch(self.target, *lines, **options)

    def commit(self, *lines):
        return self.session.commit(self.target, *lines)

    def id(self, name):
        return self.query("widgets", f'where name = "{name}"').values[name]["id"]

    @property
    def package(self):
        return self.session.saved(self.name)

    @property
    def stored(self):
        """The asset's own tags."""
        return self.package.asset.properties

    def widget(self, name):
        return self.package.find(f"{self.name.rpartition('/')[2]}:WidgetTree.{name}")

    def children(self, name):
        return [slot.properties["Content"].name for slot in self.widget(name).properties.get("Slots", ())]

    def slot(self, name):
        return self.widget(name).properties["Slot"]

    def fields(self):
        return {field.name: field for field in self.stored["GeneratedClass"].tail.fields}

    def getters(self, name):
        nodes = (each for each in self.package.exports if each.class_name == "K2Node_VariableGet")
        return [each for each in nodes if each.properties["VariableReference"]["MemberName"] == name]

    def break_getters(self, name):
        for node in self.getters(name):
            graph = self.session.target("graph", asset=self.package.name, name=node.outer.name)
            self.session.commit(graph, f"break @{node.properties['NodeGuid']}/{node.pins[0].id}")

    def tamper(self, change):
        package = self.package
        change(package)
        self.session.project.mounts.file_of(self.name).write_bytes(package.to_bytes())


def source_tree(package: Package, tree: Export | None = None):
    """Every Widget with its values and those of its Slot, by name. A Slot's own name is the allocator's choice."""
    tree = tree or package.asset.properties["WidgetTree"]
    objects, prefix = snapshot(package)["objects"], len(package.name) + 1

    def values(export):
        found = dict(objects[export.path[prefix:]]["properties"])
        for name in ("Slot", "Slots", "Parent", "Content", "NamedSlotBindings", "Navigation"):
            found.pop(name, None)
        # Renaming always leaves a label.
        return {key: value for key, value in found.items() if (key, value) != ("DisplayLabel", export.name)}

    def view(widget):
        stored, slot = widget.properties, widget.properties.get("Slot")
        children = [each.properties["Content"].name for each in stored.get("Slots", ())]
        contents = {each["Name"]: each["Content"].name for each in stored.get("NamedSlotBindings", ())}
        return widget.class_path, values(widget), slot and (slot.class_path, values(slot)), children, contents

    root = tree.properties.get("RootWidget")
    return {each.name: view(each) for each in package.children(tree)} | {"": root and root.name}
