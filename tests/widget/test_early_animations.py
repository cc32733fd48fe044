"""Animations in files from before 4.25, whose channels are property lists."""

import pytest

from loomle_core.api import Export, Package
from loomle_core.package.versions import STREAMS, Version, release_streams
from loomle_widget.edits import sequencer
from loomle_widget.keys import TrackChange
from loomle_widget.model.animations import Animation, Track
from loomle_widget.model.track_kinds import FLOAT, ChannelTag
from tests.shared import CORPUS, needs_shared
from tests.widget import remaking
from tests.widget.trees import INVALID

DAMAGE = "/Game/GASDocumentation/UI/UI_DamageNumber"


def faded(release, ue4):
    """A saved track with one key, and the file's bytes."""
    package = Package.new("/Game/Old", (4, 25))
    package.version = Version(ue4, 0, {STREAMS[name]: n for name, n in release_streams(release).items()}, 0, release)
    asset = package.add_export("Old", "/Script/UMGEditor.WidgetBlueprint", flags=Export.PUBLIC | Export.STANDALONE)
    animation = Animation(sequencer.new_animation(asset, "Fade"))
    track = Track(sequencer.new_track(animation.scene, "RenderOpacity", "/Script/UMG.Widget"), animation)
    change, channel = TrackChange(FLOAT), sequencer.new_channel(package, FLOAT, ChannelTag("FloatCurve"))
    change.read((), (), [[0.5, 1]])
    sequencer.store_keys(package, FLOAT, channel, change.keys[()])
    track.section.properties.tags.append(channel)
    saved = Package.from_bytes(data := package.to_bytes(), package.name)
    saved.version = Version(ue4, 0, saved.version.custom, 0, release)  # no early package is made new
    (owner,), (export,) = (saved.exports_of(name.__eq__) for name in ("WidgetAnimation", "MovieSceneFloatTrack"))
    return Track(export, Animation(owner)), data


@pytest.mark.parametrize(("release", "ue4", "stream"), [((4, 20), 516, 9), ((4, 23), 517, 11), ((4, 24), 518, 11)])
def test_keys_have_the_form_of_their_release(release, ue4, stream):
    track, data = faded(release, ue4)
    assert (track.package.version.stream("Seq"), track.why_read_only) == (stream, None)
    assert [key[:2] for key in track.keys(())] == [(30000, 1.0)]
    # As MobilePong and GASShooter store a smooth key of 1.
    assert (b"RCIM_Cubic" if release == (4, 20) else b"\0\0\x80?\x02" + bytes(18)) in data


@needs_shared
def test_the_tracks_of_a_real_file_of_4_24_are_made_again(tmp_path):
    file = CORPUS / f"projects/GASDocumentation/Content{DAMAGE.removeprefix('/Game')}.uasset"
    assert list(remaking.remake_tracks(file, tmp_path).values()) == [None, None]
    assert remaking.remake_animations(file, tmp_path) == {"FadeAnimation": None}


@needs_shared
def test_an_early_tree_stays_read_only_after_an_edit_of_its_animation(corpus_session):
    session = corpus_session("GASDocumentation")
    lines = "reset t.FadeAnimation.Retainer.RenderOpacity", "remove t.Damage"
    answer = session.patch(session.target("widget", asset=DAMAGE), *lines, refused=INVALID)
    assert "Unreal 4.24 saved it" in repr(answer) and "remove t.Damage" in repr(answer)
