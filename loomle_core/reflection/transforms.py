"""Transforms as a details panel shows them, and how attachment combines them."""

import math
from collections.abc import Iterable
from typing import NamedTuple

Triple = tuple[float, float, float]
Quaternion = tuple[float, float, float, float]

_DIGITS = 9  # below this lies only the noise of trigonometry


def triple(numbers: Iterable[float]) -> Triple:
    first, second, third = numbers
    return first, second, third


def _tidy(numbers: Iterable[float]) -> Triple:
    return triple(round(number, _DIGITS) + 0.0 for number in numbers)


def quaternion(pitch: float, yaw: float, roll: float) -> Quaternion:
    """X, Y, Z and W of a rotator."""
    halves = (math.radians(angle) / 2 for angle in (pitch, yaw, roll))
    (sp, cp), (sy, cy), (sr, cr) = ((math.sin(half), math.cos(half)) for half in halves)
    return (
        cr * sp * sy - sr * cp * cy,
        -cr * sp * cy - sr * cp * sy,
        cr * cp * sy - sr * sp * cy,
        cr * cp * cy + sr * sp * sy,
    )


def rotator_angles(x: float, y: float, z: float, w: float) -> Triple:
    """Pitch, yaw and roll in degrees."""
    size = x * x + y * y + z * z + w * w or 1
    sine = 2 * (z * x - w * y) / size
    if abs(sine) > 1 - 1e-12:  # straight up or down, where yaw and roll are one turn
        return math.copysign(90, sine), math.degrees(2 * math.atan2(z, w)), 0
    yaw = math.atan2(2 * (w * z + x * y), size - 2 * (y * y + z * z))
    roll = math.atan2(-2 * (w * x + y * z), size - 2 * (x * x + y * y))
    return math.degrees(math.asin(sine)), math.degrees(yaw), math.degrees(roll)


def _product(left: Quaternion, right: Quaternion) -> Quaternion:
    (a, b, c, d), (x, y, z, w) = left, right
    return (
        d * x + a * w + b * z - c * y,
        d * y - a * z + b * w + c * x,
        d * z + a * y - b * x + c * w,
        d * w - a * x - b * y - c * z,
    )


def _inverse(turn: Quaternion) -> Quaternion:
    return -turn[0], -turn[1], -turn[2], turn[3]


def _rotated(turn: Quaternion, point: Triple) -> Triple:
    return _product(_product(turn, (*point, 0.0)), _inverse(turn))[:3]


class Transform(NamedTuple):
    location: Triple = (0.0, 0.0, 0.0)
    rotation: Triple = (0.0, 0.0, 0.0)
    """Pitch, yaw and roll in degrees."""
    scale: Triple = (1.0, 1.0, 1.0)

    @property
    def quaternion(self) -> Quaternion:
        return quaternion(*self.rotation)

    def point_in_world(self, point: Triple) -> Triple:
        turned = _rotated(self.quaternion, triple(a * b for a, b in zip(point, self.scale, strict=True)))
        return _tidy(a + b for a, b in zip(turned, self.location, strict=True))

    def point_within(self, point: Triple) -> Triple:
        offset = triple(a - b for a, b in zip(point, self.location, strict=True))
        turned = _rotated(_inverse(self.quaternion), offset)
        return _tidy(a / b if b else 0.0 for a, b in zip(turned, self.scale, strict=True))

    def in_world(self, parent: "Transform") -> "Transform":
        """Where this relative transform lies, given its parent's."""
        rotation = rotator_angles(*_product(parent.quaternion, self.quaternion))
        scale = (a * b for a, b in zip(self.scale, parent.scale, strict=True))
        return Transform(parent.point_in_world(self.location), _tidy(rotation), _tidy(scale))

    def within(self, parent: "Transform") -> "Transform":
        """The reverse of `in_world`."""
        rotation = rotator_angles(*_product(_inverse(parent.quaternion), self.quaternion))
        scale = (a / b if b else 0.0 for a, b in zip(self.scale, parent.scale, strict=True))
        return Transform(parent.point_within(self.location), _tidy(rotation), _tidy(scale))
