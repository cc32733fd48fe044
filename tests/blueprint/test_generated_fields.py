"""A variable that is added again has the field, Guid entry and default that Unreal's compiler gave it."""

import json
import shutil
from collections import Counter

import pytest

from loomle_blueprint.model import blueprint_in
from loomle_core.api import Import, Package, SoftPath, export_text, fold, leaves, pin_type_text, reflected, sal, uasset
from loomle_core.package.compare import PlainView
from loomle_core.testing import Session, new_project
from tests.blueprint.editing import add
from tests.shared import CORPUS, FULL, census, needs_shared


def compiled_variables(blueprint):
    cls = blueprint and blueprint.generated_class
    fields = {each.name for each in uasset.read_fields(cls)} if cls else ()
    return [each for each in blueprint.variables if each.name in fields] if fields else []


def variable_names(export):
    """Also in a file whose types are too old to read, where a dispatcher cannot be told from a variable."""
    records = export.properties.get("NewVariables", ())
    return [each["VarName"] for each in records if getattr(each["VarType"], "category", "") != "mcdelegate"]


def shape(field):
    """Without what Unreal works out again in memory: the size, the object flags and the replication index."""
    ends = [ref and ref.path for ref in (field.target, field.meta_class)]
    details = field.flags, field.metadata, field.rep_notify, field.rep_condition, field.bool_layout
    return [field.type, field.name, *ends, *details, [shape(each) for each in field.inner]]


def compiled_form(blueprint, name):
    field = next((each for each in uasset.read_fields(blueprint.generated_class) if each.name == name), None)
    variable, tag = blueprint.declaration(name), blueprint.default_object.properties.tag(name)
    if not (field and variable):
        return None
    guids = (
        dict(blueprint.generated_class.properties["PropertyGuids"].pairs)
        if blueprint.generated_class.properties.get("PropertyGuids")
        else {}
    )
    form = shape(field)
    form[5] = {key: text for key, text in (form[5] or {}).items() if key != "Category"}  # in the Editor's language
    default = tag and (tag.type, tag.guid == variable.guid, PlainView(blueprint.package).value(tag.value))
    return {"field": form, "guid": guids.get(name) == variable.guid, "default": default}


def without_variables(file, name):
    """Remove them with the package API, so that graphs and other assets stay as they are."""
    blueprint = blueprint_in(Package.from_bytes(file.read_bytes(), name))
    cls, gone = blueprint.generated_class, {each.name for each in compiled_variables(blueprint)}
    uasset.write_fields(cls, (each for each in uasset.read_fields(cls) if each.name not in gone))
    if guids := cls.properties.get("PropertyGuids"):
        guids.pairs = [pair for pair in guids.pairs if pair[0] not in gone]
    blueprint.get("NewVariables")[:] = [each for each in blueprint.get("NewVariables") if each["VarName"] not in gone]
    for each in gone:
        blueprint.default_object.properties.remove(each)
    for node in blueprint.package.exports_of(lambda name: name.startswith("K2Node_Variable")):
        if (used := node.properties.get("VariableReference")) and fold(used.get("MemberName", "")) in map(fold, gone):
            used.remove("MemberGuid")
    file.write_bytes(blueprint.package.to_bytes())


def add_stand_ins(session, variable):
    """The corpus has no art, and a default must name an asset that exists."""
    tag = variable.blueprint.default_object.properties.tag(variable.name)
    held = variable.type.subcategory_object if variable.type.category == "softobject" else None
    for leaf in leaves(tag.value) if tag else ():
        path = leaf.path if isinstance(leaf, Import) else str(leaf) if isinstance(leaf, SoftPath) else ""
        name, _, asset = path.partition(".")
        mounts = session.project.mounts
        if name and mounts.is_mounted(name) and not mounts.file_of(name):
            package = Package.new(name, engine=(5, 3))
            cls = leaf.class_path if isinstance(leaf, Import) else held.path if held else "/Script/CoreUObject.Object"
            package.add_export(asset, cls, flags=0xB)
            file = mounts.new_file(name)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(package.to_bytes())


def statements(variable, number):
    record, tag = variable.record, variable.blueprint.default_object.properties.tag(variable.name)
    at = f"t.{variable.name}" if sal.is_identifier(variable.name) else f"t.Again{number}"
    entries = (
        f"{{DataKey: {json.dumps(each['DataKey'])}, DataValue: {json.dumps(each['DataValue'])}}}"
        for each in record["MetaDataArray"]
    )
    values = {
        "VarName": json.dumps(variable.name),
        "FriendlyName": json.dumps(variable.friendly_name),
        "RepNotifyFunc": json.dumps(record["RepNotifyFunc"]),
        "PropertyFlags": f'"{record["PropertyFlags"]}"',
        "ReplicationCondition": record.get("ReplicationCondition", "COND_None").rpartition(":")[2],
        "MetaDataArray": f"[{', '.join(entries)}]",
    }
    if tag:
        values["DefaultValue"] = json.dumps(export_text(tag.value, tag.type))
    as_new = ('"None"', "COND_None", "[]")
    lines = (
        f"set {at}.{name} = {value}" for name, value in values.items() if value not in as_new or name == "DefaultValue"
    )
    return [add(at, "variable", type=json.dumps(pin_type_text(variable.type))), *lines]


def outcomes(session, name):
    file, before = session.project.mounts.file_of(name), blueprint_in(session.saved(name))
    if before is None:
        return
    if before.why_read_only or before.package.why_unwritable() or before.package.legacy:  # these get no field
        yield from ((each, "read-only") for each in variable_names(before.export))
        return
    variables, original = compiled_variables(before), file.read_bytes()
    yield from ((each.name, "never compiled") for each in before.variables if each not in variables)
    if not variables:
        return
    for variable in variables:
        add_stand_ins(session, variable)
    without_variables(file, name)
    target, refusals = session.target("blueprint", asset=name), {}
    pending = [list(enumerate(variables))]
    while pending:  # halve a refused Patch until the variable at fault is alone
        some = pending.pop()
        try:
            session.patch(target, *(line for at, each in some for line in statements(each, at)))
        except AssertionError as error:
            if len(some) > 1:
                pending += [some[len(some) // 2 :], some[: len(some) // 2]]
            else:
                refusals[some[0][1].name] = str(error).partition("ERROR")[2].partition("\n")[0]
    with session.workspace() as workspace:
        after = blueprint_in(workspace.read(name))
        for each in variables:
            ours, editors = compiled_form(after, each.name), compiled_form(before, each.name)
            if each.name in refusals or ours is None:
                yield each.name, f"refused: {refusals.get(each.name)}"
            else:
                parts = [f"{part}: {ours[part]} != {editors[part]}" for part in ours if ours[part] != editors[part]]
                yield each.name, "; ".join(parts) or "equal"
    if len(refusals) < len(variables):
        session.patch(target, "discard")
    file.write_bytes(original)


def with_plugins(folder):
    """A project that holds the corpus's plugins."""
    root = new_project(folder, engine="5.8")
    shutil.copytree(CORPUS / "plugins", root / "Plugins")
    return Session(root)


def uncounted_variables():
    """Those of files from before 4.18, which are read-only."""
    files = set(CORPUS.glob("projects/**/*.uasset")) - {CORPUS / each["path"] for each in census()}
    assets = (Package.from_bytes(file.read_bytes(), f"/Game/{file.stem}").asset for file in files)
    return sum(len(variable_names(asset)) for asset in assets if asset)


@needs_shared
def test_variables_are_compiled_as_by_the_editor(session, tmp_path):
    rows = [each["path"].split("/") for each in census() if each["variables"]]
    counts, sessions = Counter(), {}
    for folder, project, *rest in rows if FULL else [row for row in rows if row[1] == "ThermoForgeDemo"][::3]:
        if folder == "plugins":
            project, rest = folder, ["Plugins", project, *rest]
        if project not in sessions:
            sessions[project] = with_plugins(tmp_path / "Host") if folder == "plugins" else session(project)
        opened = sessions[project]
        name = opened.project.mounts.package_of(opened.root.joinpath(*rest))
        for variable, outcome in outcomes(opened, name):
            counts[outcome.partition(":")[0]] += 1
            if outcome not in ("equal", "read-only"):
                print(project, name, variable, outcome)
    print(counts, f"and {uncounted_variables()} in files that the census leaves out" if FULL else "")
    assert counts["equal"] >= 0.99 * (counts.total() - counts["read-only"] - counts["never compiled"]) > 0


@needs_shared
def test_two_of_the_editors_classes_disagree_with_their_own_project():
    def saved(project, name):
        file = next((CORPUS / "projects" / project).rglob(f"{name}.uasset"))
        return blueprint_in(Package.from_bytes(file.read_bytes(), f"/Game/{name}"))

    new, old = "VRExpPluginExample", "VRExpPluginExample427"
    flags = [compiled_form(saved(each, "3DMenu"), "FocusedPanel")["field"][4] for each in (new, old)]
    assert [bool(each & reflected.CPF.InstancedReference) for each in flags] == [False, True]
    assert saved(new, "ServerInfo").class_tail.flags & reflected.CLASS.DefaultToInstanced
    guids = [saved(each, "VRGameInstance").generated_class.properties["PropertyGuids"].pairs for each in (new, old)]
    assert guids[0] == guids[1] and len(guids[0]) < len(saved(old, "VRGameInstance").variables)


def test_a_reference_to_a_class_of_unknown_ancestry_gets_no_field(demo_session):
    door, file = "/Game/Door/BP_Door", demo_session.project.mounts.file_of("/Game/Door/BP_Door")
    package = demo_session.saved(door)
    package.import_object("/Script/Grips.GripScript", keep=True)
    file.write_bytes(package.to_bytes())
    session = demo_session.reopened()
    lines = add("t.Grip", "variable", type='"/Script/Grips.GripScript"'), add("t.Holder", "variable", type='"Pawn"')
    session.commit(session.target("blueprint", asset=door), *lines)
    saved = blueprint_in(session.saved(door))
    assert saved.declaration("Grip") and compiled_form(saved, "Holder") and not compiled_form(saved, "Grip")


@pytest.mark.parametrize(
    ("kind", "path", "object_class", "flags"),
    [
        ("EnumProperty", "/Script/Grips.EGrip", "Enum", 0),
        ("ByteProperty", "/Script/Grips.EGrip", "Enum", 0),
        ("ObjectProperty", "/Script/Grips.GripScript", "Class", reflected.CPF.InstancedReference),
        ("ObjectProperty", "/Script/Grips.GripScript", "Class", 0),
    ],
)
def test_a_type_without_a_header_is_learned_from_another_assets_code(demo_session, kind, path, object_class, flags):
    menu = demo_session.saved("/Game/UI/WBP_Menu")
    cls = blueprint_in(menu).generated_class
    function = menu.add_export("Grab", "/Script/CoreUObject.Function", cls, flags=1)
    target = menu.import_object(path, f"/Script/CoreUObject.{object_class}")
    inner = [uasset.StructField("ByteProperty", "UnderlyingType")] * (kind == "EnumProperty")
    uasset.write_fields(function, [uasset.StructField(kind, "Passed", flags=flags, target=target, inner=inner)])
    cls.tail.children.append(function)
    demo_session.project.mounts.file_of(menu.name).write_bytes(menu.to_bytes())
    session = demo_session.reopened()
    session.commit(session.target("blueprint", asset="/Game/Door/BP_Door"), add("t.Grip", "variable", type=f'"{path}"'))
    fields = uasset.read_fields(blueprint_in(session.saved("/Game/Door/BP_Door")).generated_class)
    made = [(each.type, each.flags & reflected.CPF.InstancedReference) for each in fields if each.name == "Grip"]
    assert made == ([] if flags else [(kind, 0)])  # from 5.4 on, an instanced class's metadata needs its header
