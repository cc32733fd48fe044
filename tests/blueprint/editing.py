"""What the tests of Blueprint edits share."""

import re

import pytest

from loomle_blueprint.model import blueprint_in
from loomle_core.package.compare import snapshot
from tests.shared import needs_shared

WORKSHOP, WORKSHOP_4 = "Workshop", "Workshop4"
DOOR = (WORKSHOP, "/Game/Door/BP_Door")
MENU = (WORKSHOP, "/Game/UI/WBP_Menu")
FIGHTER = (WORKSHOP, "/Game/Hero/BP_Hero")
USABLE = (WORKSHOP, "/Game/Hero/BPI_Usable")
TOOLS = (WORKSHOP, "/Game/Hero/BFL_Tools")
MODE = (WORKSHOP, "/Game/Hero/BP_Mode")

CHARACTER_5 = ("ThermoForgeDemo", "/Game/Variant_Combat/Blueprints/BP_CombatCharacter")
ACTOR_5 = ("ThermoForgeDemo", "/Game/LevelPrototyping/Interactable/JumpPad/BP_JumpPad")
ACTOR_4 = ("UXTools", "/UXToolsExamples/Follow/Blueprints/BP_FollowComponentDemoActor")
WIDGET_5 = ("ThermoForgeDemo", "/Game/Input/Touch/UI_Thumbstick")
WIDGET_4 = ("UXTools", "/UXTools/Utilities/ConstraintPicker/W_ConstraintEntry")
ANIMATION_5 = ("ThermoForgeDemo", "/Game/Variant_Combat/Anims/ABP_Manny_Combat")
LEVEL_5 = ("StateTreeCourse", "/Game/FirstPerson/Maps/FirstPersonMap")
LEVEL_4 = ("UXTools", "/UXToolsExamples/Loader/Loader")
INTERFACE = ("ThermoForgeDemo", "/Game/Variant_Combat/Blueprints/BPI_Damageable")
FUNCTION_LIBRARY = ("UltimateCommonUIMenu", "/Game/CommonUI/Foundation/Blueprint/Library/BFL_UI")
MACRO_LIBRARY = ("UltimateCommonUIMenu", "/Game/CommonUI/Foundation/Blueprint/Library/BML_UI")

_TEXT_IDENTITY = re.compile(r'(?:NSLOCTEXT\("[^"]*", "[^"]*", |INVTEXT\()')
_GUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def on(*places):
    """Run a test for each (project, asset), which the `edited` fixture opens. The Workshop's run for Unreal 4 too."""
    given = [case(place, id=place[1].rpartition("/")[2]) for place in places]
    in_workshop = [asset for project, asset in places if project == WORKSHOP]
    older = [case((WORKSHOP_4, asset), id=f"{asset.rpartition('/')[2]} 4.27") for asset in in_workshop]
    return pytest.mark.parametrize("place", given + older)


def case(place, *values, id=None):
    """The parameters of one test. It is skipped without ../shared, unless its place is in a Workshop."""
    return pytest.param(place, *values, id=id, marks=() if place[0] in (WORKSHOP, WORKSHOP_4) else needs_shared)


def cases(names, rows):
    """`parametrize`, for rows that start with a place."""
    return pytest.mark.parametrize(names, [case(*row) for row in rows])


class Edited:
    """One Blueprint of a session."""

    def __init__(self, session, asset):
        self.session, self.asset = session, asset
        self.target = session.target("blueprint", asset=asset)

    def commit(self, *lines):
        return self.session.commit(self.target, *lines)

    def patch(self, *lines, **options):
        return self.session.patch(self.target, *lines, **options)

    def query(self, *lines, **options):
        return self.session.query(self.target, *lines, **options)

    def saved(self):
        return blueprint_in(self.session.saved(self.asset))

    def staged(self):
        with self.session.workspace() as workspace:
            return blueprint_in(workspace.read(self.asset))


def add(name, entry, placement="", **fields):
    """The two lines that create something."""
    given = "".join(f", {key}: {value}" for key, value in fields.items())
    return f'{name} = {{palette: "blueprint.{entry}"{given}}}\nadd {name} {placement}'.strip()


def _mapped(plain, change):
    if isinstance(plain, dict):
        return {key: _mapped(value, change) for key, value in plain.items()}
    if isinstance(plain, list):
        return [_mapped(each, change) for each in plain]
    return change(plain) if isinstance(plain, str) else plain


def anonymous(plain):
    """Plain data without its Guids, which no two objects share."""
    return _mapped(plain, lambda text: _GUID.sub("<Guid>", text))


def authored(blueprint):
    """What a person made: no compiler output, Editor state, text keys or overrides that override nothing."""
    view = snapshot(blueprint.package)
    objects = view["objects"]
    for export in blueprint.package.exports:
        path = export.path.removeprefix(f"{export.package.name}.")
        is_override = export.flags & 0x440000 and not export.properties
        is_compiled = export.class_name == "Function" or export.class_name.endswith(("DelegateBinding", "Property"))
        if is_override or is_compiled or export.class_name in ("InheritableComponentHandler", "MetaData"):
            objects.pop(path, None)
            continue
        masked = ["CategorySorting", "LastEditedDocuments", "InheritableComponentHandler", "UberGraphFrame"]
        if export is blueprint.generated_class:
            tail = objects[path]["tail"]
            objects[path]["tail"] = {name: tail[name] for name in ("super", "flags", "default_object")}
            masked += ["PropertyGuids", "UberGraphFunction", "DynamicBindingObjects", "NumReplicatedProperties"]
            masked.append("UberGraphFramePointerProperty")
        for name in masked:
            objects[path]["properties"].pop(name, None)
    for tags in view["registry"].values():
        tags.pop("FiBData", None)
    return _mapped({"objects": objects, "registry": view["registry"]}, _displayed)


def _displayed(text):
    """Localizable text by what it says. The Editor stores a nested category as a format."""
    text = _TEXT_IDENTITY.sub("TEXT(", text)
    if text.startswith("LOCGEN_FORMAT_ORDERED"):
        return 'TEXT("{}")'.format("|".join(each for each in re.findall(r'TEXT\("([^"]*)"', text) if "{0}" not in each))
    return text
