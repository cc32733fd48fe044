"""A new instanced mesh component has the native data of the Editor's empty ones."""

import struct

import pytest

from loomle_core.api import Package
from loomle_core.testing import Session, new_project
from tests.blueprint.editing import add
from tests.shared import CORPUS, needs_shared

CLASS = "InstancedStaticMeshComponent"


@needs_shared
@pytest.mark.parametrize(
    "sample",
    [
        "UXTools/Plugins/UXToolsExamples/Content/HandMenu/Blueprints/BP_HandMenuSlider.uasset",
        "MassAIExample/Content/OpenSimulation/WoodHouse/BP_WoodHouse.uasset",
    ],
)
def test_its_tail_is_the_editors(tmp_path, sample):
    real = Package.from_bytes((CORPUS / "projects" / sample).read_bytes(), "/Game/Real")
    session = Session(new_project(tmp_path / "Game", engine=str(real.version)))
    session.patch('target {domain: asset, path: "/Game/A"}', 'create {palette: "asset.blueprint"}', save=True)
    session.commit('target {domain: blueprint, asset: "/Game/A"}', add("Fence", f"component:{CLASS}"))
    ours, editors = (each.exports_of(CLASS.__eq__)[0] for each in (session.saved("/Game/A"), real))
    assert ours.tail == editors.tail


def with_fence(folder, engine):
    session = Session(new_project(folder / "Game", engine=engine))
    session.patch('target {domain: asset, path: "/Game/A"}', 'create {palette: "asset.blueprint"}', save=True)
    return session, 'target {domain: blueprint, asset: "/Game/A"}', add("Fence", f"component:Hierarchical{CLASS}")


# Read from BP_SimpleSlider in microsoft/MixedReality-Unreal-Samples, and from HISM_Actor in JampsonXD/RPG. The others
# are placed ones less their instances: in AnnaSauce/ProjectBartender, and foliage in AdrienMalcolm/Mountain-Dash.
@pytest.mark.parametrize(
    ("engine", "editors"),
    [
        ("4.25", (0, 0, 64, 0, 4, 0, 64, 0)),
        ("5.0", (0, 0, 128, 0, 4, 0, 64, 0)),
        ("5.4", (0, 0, 0, 1, 128, 0, 4, 0, 64, 0)),
        ("5.7", (0, 0, 0, 0, 1, 128, 0, 4, 0, 64, 0)),
    ],
)
def test_a_hierarchical_one_also_has_an_empty_cluster_tree(tmp_path, engine, editors):
    session, *patch = with_fence(tmp_path, engine)
    session.commit(*patch)
    (ours,) = session.saved("/Game/A").exports_of(f"Hierarchical{CLASS}".__eq__)
    assert ours.tail.data == struct.pack(f"<{len(editors)}i", *editors)


def test_a_hierarchical_one_is_refused_where_no_file_shows_its_data(tmp_path):
    session, *patch = with_fence(tmp_path, "5.8")
    with pytest.raises(AssertionError, match="Editor"):
        session.patch(*patch)
