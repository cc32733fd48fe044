"""The Workshop: the demo project with a Blueprint of each kind added through SAL, for tests that need no real files."""

import shutil

from loomle_blueprint.model import blueprint_in
from loomle_core import demo
from loomle_core.testing import new_project
from tests.blueprint.editing import WORKSHOP, WORKSHOP_4, add
from tests.support import Session

HERO = "/Game/Hero/BP_Hero"
SIDEKICK = "/Game/Hero/BP_Sidekick"


def root(tmp_path_factory, demo_root):
    """Built on first use. Never change it."""
    folder = tmp_path_factory.getbasetemp() / WORKSHOP
    if not folder.exists():
        draft = shutil.copytree(demo_root, tmp_path_factory.mktemp("draft") / WORKSHOP)
        _build(Session(draft))
        shutil.copytree(draft, folder)
    return folder


def root_4(tmp_path_factory):
    """The same for Unreal 4.27, which has no StateTree or Enhanced Input."""
    folder = tmp_path_factory.getbasetemp() / WORKSHOP_4
    if not folder.exists():
        session = Session(new_project(tmp_path_factory.mktemp("draft") / WORKSHOP_4, engine="4.27"))
        list(demo.steps(session.project, session.executor, "[12]_*.sal"))
        _build(session, has_input=False)
        shutil.copytree(session.root, folder)
    return folder


def node(alias, entry, link=""):
    return f'{alias} = {{palette: "{entry}"}}\nadd {alias} {link}'.strip()


def _build(session, has_input=True):
    def create(path, entry, cls="/Script/Engine.Blueprint", **fields):
        given = "".join(f', {name}: "{value}"' for name, value in fields.items())
        target = f'target {{domain: asset, path: "{path}", type: "{cls}"}}'
        session.patch(target, f'create {{palette: "asset.{entry}"{given}}}', save=True)

    def edit(asset, *lines):
        session.patch(session.target("blueprint", asset=asset), *lines, save=True)

    def edit_graph(name, *lines):
        session.patch(session.target("graph", asset=HERO, name=name), *lines, save=True)

    if has_input:
        create("/Game/Input/IA_Move", "input_action", "/Script/EnhancedInput.InputAction")
    create("/Game/Hero/BPI_Usable", "interface")
    edit("/Game/Hero/BPI_Usable", add("Use", "graph.function"))
    create("/Game/Hero/BFL_Tools", "function_library")
    create("/Game/Hero/BP_Mode", "blueprint", ParentClass="GameModeBase")
    create("/Game/Hero/BP_OtherMode", "blueprint", ParentClass="GameModeBase")
    create("/Game/Hero/BP_Crate", "blueprint", ParentClass="Actor")
    edit("/Game/Hero/BP_Crate", add("Hinge", "component:BoxComponent"))
    create(HERO, "blueprint", ParentClass="Character")
    edit(
        HERO,
        'set t.BlueprintDescription = "The player"',
        add("Boom", "component:SpringArmComponent"),
        add("Camera", "component:CameraComponent", "to Boom", OrthoWidth=512),
        add("Halo", "component:PointLightComponent"),
        add("t.Health", "variable", type="float"),
        add("t.Lives", "variable", type="int"),
        add("t.OnDied", "dispatcher"),
        add("Judge", "graph.function"),
        add("Score", "local_variable", "to Judge", type="int"),
        add("Twice", "graph.macro"),
    )
    entry = blueprint_in(session.saved(HERO)).graph_named("Judge").entry.id
    edit_graph(
        "Judge",
        'invoke t AddOutputParameter(name: "Result", type: "int")',
        node("early", "return"),
        node("score", "get:Score", "score.Score -> early.Result"),
        f"connect @{entry}/then -> early.execute",
    )
    edit_graph(
        "EventGraph",
        node("Hurt", "custom_event"),
        node("Heal", "custom_event"),
        node("hurt", "set:Health", "Hurt.then -> hurt.execute"),
        node("health", "get:Health", "health.Health -> hurt.Health"),
        node("died", "broadcast:OnDied", "hurt.then -> died.execute"),
        node("jump", "call:Character.Jump", "Heal.then -> jump.execute"),
        node("teleport", "call:Actor.K2_SetActorLocation", "jump.then -> teleport.execute"),
        "invoke teleport.NewLocation SplitStructPin()",
        'blink = {palette: "timeline", TimelineName: "Blink"}',
        "add blink teleport.then -> blink.Play",
        node("moved", "input:IA_Move" if has_input else "key:W"),
        node("say", "call:PrintString", f"moved.{'Triggered' if has_input else 'Pressed'} -> say.execute"),
    )
    create(SIDEKICK, "blueprint", ParentClass=f"{HERO}.BP_Hero_C")
