"""Location, rotation and scale, composed the way Unreal composes those of attached components."""

from typing import NamedTuple

Vector = tuple[float, float, float]
Quaternion = tuple[float, float, float, float]


class Transform(NamedTuple):
    location: Vector = (0, 0, 0)
    rotation: Quaternion = (0, 0, 0, 1)
    scale: Vector = (1, 1, 1)

    def under(self, parent: "Transform") -> "Transform":
        """Where this relative transform is once it is attached to `parent`."""
        x, y, z = _rotate(parent.rotation, _times(self.location, parent.scale))
        location = (x + parent.location[0], y + parent.location[1], z + parent.location[2])
        return Transform(location, _multiply(parent.rotation, self.rotation), _times(self.scale, parent.scale))

    def relative_to(self, parent: "Transform") -> "Transform":
        """The inverse of `under`."""
        x, y, z, w = parent.rotation
        back = (-x, -y, -z, w)
        sx, sy, sz = (1 / each if abs(each) > 1e-8 else 0 for each in parent.scale)
        dx, dy, dz = (own - other for own, other in zip(self.location, parent.location, strict=True))
        location = _times(_rotate(back, (dx, dy, dz)), (sx, sy, sz))
        return Transform(location, _multiply(back, self.rotation), _times(self.scale, (sx, sy, sz)))


def _times(a: Vector, b: Vector) -> Vector:
    return a[0] * b[0], a[1] * b[1], a[2] * b[2]


def _multiply(a: Quaternion, b: Quaternion) -> Quaternion:
    (ax, ay, az, aw), (bx, by, bz, bw) = a, b
    return (
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by - ax * bz + ay * bw + az * bx,
        aw * bz + ax * by - ay * bx + az * bw,
        aw * bw - ax * bx - ay * by - az * bz,
    )


def _rotate(rotation: Quaternion, vector: Vector) -> Vector:
    x, y, z, w = rotation
    return _multiply(_multiply(rotation, (*vector, 0)), (-x, -y, -z, w))[:3]
