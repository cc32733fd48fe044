"""Which packages are read to learn from, and when what they showed is forgotten."""

import shutil
from types import SimpleNamespace

import pytest

from loomle_core.package import Package
from loomle_core.progress import listening
from loomle_core.reflection.learned import source
from loomle_core.reflection.learned.source import LearnedSource
from tests.shared import CORPUS, needs_shared
from tests.support import Session

HEADER = """
UCLASS() class ULanterns : public UBlueprintFunctionLibrary { GENERATED_BODY()
    UFUNCTION(BlueprintCallable) static void Light(float Heat);
    UFUNCTION(BlueprintCallable) static void Trim(); };
"""


@pytest.fixture(scope="module")
def lantern_root(demo_root, tmp_path_factory):
    """The demo with two Blueprints that call C++. Only the first calls `Light`."""
    root = shutil.copytree(demo_root, tmp_path_factory.mktemp("learned") / "Demo")
    (root / "Source/Game").mkdir(parents=True)
    (root / "Source/Game/Game.Build.cs").touch()
    (root / "Source/Game/Lanterns.h").write_text(HEADER, encoding="utf-8")
    with pytest.MonkeyPatch.context() as environment:
        environment.setenv("LOOMLE_DATA_DIR", str(tmp_path_factory.mktemp("data")))
        environment.setenv("LOOMLE_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        session = Session(root)
        for name in ("Light", "Trim", "Idle1", "Idle2", "Idle3"):
            session.commit(f'target {{domain: asset, path: "/Game/BP_{name}"}}', 'create {palette: "asset.blueprint"}')
        for name in ("Light", "Trim"):
            graph = session.target("graph", asset=f"/Game/BP_{name}", name="EventGraph")
            session.commit(graph, f'n = {{palette: "call:Lanterns.{name}"}}', "add n")
    return root


def files_in(content):
    return {f"/Game/{file.relative_to(content).as_posix()[:-7]}": (file, 0) for file in content.rglob("*.uasset")}


@pytest.fixture
def inputs(lantern_root, tmp_path):
    """The packages of a project, of which a test may replace some. Its headers are not among them."""
    content = lantern_root / "Content"
    inputs = SimpleNamespace(root=lantern_root, cache_dir=tmp_path / "cache", release=(5, 6), files=files_in(content))
    inputs.unrelated = content / "AI/ST_Guard.uasset"
    inputs.package_files = lambda: inputs.files
    inputs.package_classes = lambda names: dict.fromkeys(names, "Blueprint")
    inputs.open_package = lambda name, data: Package.from_bytes(data, name)
    return inputs


def own_function(source, module="/Script/Game.", name="Light"):
    """A function of the project's own C++, with its class."""
    source.refresh()
    found = (source.get(each.path) for each in source.headings() if each.path.startswith(module))
    return next(
        (each, function) for each in filter(None, found) for function in each.functions if function.name == name
    )


def reads_of(ask):
    steps = []
    with listening(lambda *step: steps.append(step)):
        ask()
    return len(steps)


def test_only_importers_are_read_and_only_once(inputs):
    first = LearnedSource(inputs)
    assert reads_of(first.refresh) == 0
    assert 0 < reads_of(lambda: first.get("/Script/UMG.UserWidget")) < len(inputs.files) / 4
    assert reads_of(lambda: LearnedSource(inputs).get("/Script/UMG.UserWidget")) == 0
    assert reads_of(lambda: first.get("/Script/Engine.NoSuchClass")) == 0


@needs_shared
def test_a_large_project_is_sampled_without_losing_called_functions(inputs, monkeypatch, tmp_path):
    """The sample goes by compiled code, which only Unreal writes."""
    inputs.files = files_in(CORPUS / "projects/NarximGASExample/Content")
    called = "/Script/GAS_Example.", "GetAvatarCharacter"
    expected = own_function(LearnedSource(inputs), *called)[1]
    monkeypatch.setattr(source, "READ_WHOLE_UP_TO", 0)
    inputs.cache_dir = tmp_path / "sampled"
    learner = LearnedSource(inputs)
    assert reads_of(lambda: learner.get("/Script/Engine.Actor")) < 3
    assert own_function(learner, *called)[1].parameters == expected.parameters


def test_a_very_large_project_keeps_few_importers_and_replaces_one_that_changes(inputs, monkeypatch, tmp_path):
    expected = own_function(LearnedSource(inputs))[1]
    teacher = inputs.files[expected.origin.where]
    monkeypatch.setattr(source, "_MANY", 1)
    monkeypatch.setattr("loomle_core.reflection.learned.store.SAMPLED_ABOVE", 0)
    inputs.cache_dir, inputs.files = tmp_path / "sampled", {f"/Game/Copy{number}": teacher for number in range(9)}
    learner = LearnedSource(inputs)
    learner.refresh()
    assert reads_of(lambda: own_function(learner)) == 4
    for number in range(8):
        inputs.files = inputs.files | {f"/Game/Copy{number}": (inputs.unrelated, 1)}
        learner.refresh()
    function = own_function(learner)[1]
    assert (function.origin.where, function.parameters) == ("/Game/Copy8", expected.parameters)


def test_changed_and_removed_files_are_forgotten(inputs, tmp_path):
    learner = LearnedSource(inputs)
    owner, function = own_function(learner)
    token = learner.refresh()
    assert learner.refresh() == token
    assert function.origin.where in inputs.files
    other = shutil.copy(inputs.unrelated, tmp_path / "Other.uasset")
    inputs.files = dict.fromkeys(list(inputs.files)[::2], (other, 1))
    assert learner.refresh() != token
    assert learner.get(owner.path) is None
    assert LearnedSource(inputs).get(owner.path) is None


def test_packages_can_be_left_out(inputs):
    learner = LearnedSource(inputs)
    owner, function = own_function(learner)
    token = learner.refresh()
    learner.without = [function.origin.where]
    assert learner.refresh() != token
    assert function.origin not in [each.origin for each in learner.get(owner.path).functions]
    assert LearnedSource(inputs, without=inputs.files).get(owner.path) is None


def test_a_damaged_cache_or_package_does_not_stop_lookups(inputs, tmp_path):
    expected = own_function(LearnedSource(inputs))[1]
    inputs.cache_dir = tmp_path / "damaged"
    inputs.cache_dir.mkdir()
    (inputs.cache_dir / f"learned-{source.FORMAT}.sqlite").write_bytes(b"not a database" * 100)
    (cut := tmp_path / "Cut.uasset").write_bytes(inputs.files[expected.origin.where][0].read_bytes()[:3000])
    inputs.files = {**inputs.files, "/Game/Cut": (cut, 0), "/Game/Missing": (tmp_path / "Missing.uasset", 0)}
    assert own_function(LearnedSource(inputs))[1] == expected


@needs_shared
def test_an_old_files_signature_does_not_replace_the_catalogs(inputs):
    inputs.files = files_in(CORPUS / "projects/OpenRPGQuests/Content")
    assert "PrintString" not in [
        each.name for each in LearnedSource(inputs).get("/Script/Engine.KismetSystemLibrary").functions
    ]


def test_a_change_keeps_the_token_only_if_it_shows_nothing_new(inputs, tmp_path):
    learner = LearnedSource(inputs)
    owner, function = own_function(learner)
    token, teacher = learner.refresh(), function.origin.where
    inputs.files = inputs.files | {teacher: (inputs.files[teacher][0], 1)}
    assert learner.refresh() == token
    inputs.files = inputs.files | {teacher: (inputs.unrelated, 2)}
    assert learner.refresh() != token
    fresh = SimpleNamespace(**vars(inputs) | {"cache_dir": tmp_path / "fresh"})
    assert learner.get(owner.path) == LearnedSource(fresh).get(owner.path) != owner
