"""The properties that hold a component's transform, and boxes."""

from collections.abc import Iterable
from itertools import product

from loomle_core.api import reflected

Transform = reflected.Transform
Triple = reflected.Triple
triple = reflected.triple

RELATIVE = {"location": "RelativeLocation", "rotation": "RelativeRotation", "scale": "RelativeScale3D"}
ABSOLUTE = {"location": "bAbsoluteLocation", "rotation": "bAbsoluteRotation", "scale": "bAbsoluteScale"}
MEMBERS = {"location": ("X", "Y", "Z"), "rotation": ("Pitch", "Yaw", "Roll"), "scale": ("X", "Y", "Z")}
IDENTITY = Transform()


def box_corners(centre: Iterable[float], extent: Iterable[float]) -> list[Triple]:
    ends = ((middle - half, middle + half) for middle, half in zip(centre, extent, strict=True))
    return [triple(corner) for corner in product(*ends)]
