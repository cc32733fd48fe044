"""The kinds of track that real files show, and the properties that they drive."""

from dataclasses import dataclass
from typing import NamedTuple

from loomle_core.api import uasset

ChannelPath = tuple[str, ...]

EARLY_RELEASES = {(4, 20): 9, (4, 23): 11, (4, 24): 11}
"""Those before 4.25 whose animations real files show with channels of keys, each with its Sequencer version."""


class ChannelTag(NamedTuple):
    name: str
    place: int = 0
    """In a fixed-size array."""


@dataclass(frozen=True, eq=False)
class TrackKind:
    stem: str
    module: str
    channels: dict[ChannelPath, ChannelTag]
    """By the path that follows the property's name, in saved order."""
    unseen_in: tuple[uasset.Release, ...] = ()
    """The releases of which no real file shows it."""

    @property
    def track_class(self) -> str:
        return f"/Script/{self.module}.{self.stem}Track"

    @property
    def section_class(self) -> str:
        return f"/Script/{self.module}.{self.stem}Section"

    def members(self, path: ChannelPath) -> list[str]:
        """The next steps from `path`. A channel has none."""
        below = (each[len(path)] for each in self.channels if each[: len(path)] == path != each)
        return list(dict.fromkeys(below))


def _pair(name: str) -> dict[ChannelPath, ChannelTag]:
    return {(name, "X"): ChannelTag(name), (name, "Y"): ChannelTag(name, 1)}


FLOAT = TrackKind("MovieSceneFloat", "MovieSceneTracks", {(): ChannelTag("FloatCurve")})
VISIBILITY = TrackKind(
    "MovieSceneByte",
    "MovieSceneTracks",
    {(): ChannelTag("ByteCurve")},
    unseen_in=((4, 23), (4, 24), (4, 25), (5, 1), (5, 4), (5, 5)),
)
COLOR = TrackKind(
    "MovieSceneColor",
    "MovieSceneTracks",
    {(name[0],): ChannelTag(f"{name}Curve") for name in ("Red", "Green", "Blue", "Alpha")},
    unseen_in=((4, 24), (5, 8)),
)
TRANSFORM = TrackKind(
    "MovieScene2DTransform",
    "UMG",
    {**_pair("Translation"), ("Angle",): ChannelTag("Rotation"), **_pair("Scale"), **_pair("Shear")},
)
"""Its mask has a bit for each channel, in this order."""


class Animatable(NamedTuple):
    kind: TrackKind
    label: str
    only_of: str = ""
    """The class that must declare it, where others have a property of that name which cannot change in play."""


ANIMATABLE = {
    "RenderOpacity": Animatable(FLOAT, "Render Opacity"),
    "RenderTransform": Animatable(TRANSFORM, "Transform"),
    "Visibility": Animatable(VISIBILITY, "Visibility"),
    "ColorAndOpacity": Animatable(COLOR, "Color and Opacity"),
    "BackgroundColor": Animatable(COLOR, "Background Color"),
    "ForegroundColor": Animatable(COLOR, "Foreground Color", "/Script/UMG.UserWidget"),
    "BrushColor": Animatable(COLOR, "Brush Color"),
    "ContentColorAndOpacity": Animatable(COLOR, "Content Color and Opacity"),
    "FillColorAndOpacity": Animatable(COLOR, "Fill Color and Opacity"),
    "BlurStrength": Animatable(FLOAT, "Blur Strength"),
    "WidthOverride": Animatable(FLOAT, "Width Override"),
    "HeightOverride": Animatable(FLOAT, "Height Override"),
    "Percent": Animatable(FLOAT, "Percent"),
}

VISIBILITIES = ("Visible", "Collapsed", "Hidden", "HitTestInvisible", "SelfHitTestInvisible")
"""A key stores its place in this list."""
