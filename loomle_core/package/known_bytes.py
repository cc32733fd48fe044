"""Tails that are not decoded, but of which real files show what they can refer to."""

from .objects import Export, Object
from .values import Opaque

_FOLIAGE = "/Script/Foliage.InstancedFoliageActor"
# By class: words in the class names of what its tail can name. A scripted property is listed with its class.
_NAMES_ONLY = {
    "/Script/Engine.InstancedStaticMeshComponent": ("Class",),
    "/Script/Engine.HierarchicalInstancedStaticMeshComponent": ("Class",),
    "/Script/Foliage.FoliageInstancedStaticMeshComponent": ("Class",),
    "/Script/PCG.PCGComponent": ("Class",),  # which actors its graph tracks: by class, tag or soft path
    "/Script/Engine.AtmosphericFogComponent": ("Class",),
    "/Script/Engine.Texture2D": ("Class",),
    "/Script/Landscape.LandscapeComponent": ("Class", "Grass"),
    "/Script/Landscape.LandscapeHeightfieldCollisionComponent": ("Class",),
    "/Script/Engine.ModelComponent": ("Class", "Model", "Material"),
}


def unrelated_tail(holder: Export, target: Object) -> bytes | None:
    """The holder's undecoded tail, if a match for `target` in it can only be chance."""
    if isinstance(target, Export) and not _may_name(holder, target):
        tail = holder.to_read.tail
        return tail.data if isinstance(tail, Opaque) else None
    return None


def _may_name(holder: Export, target: Export) -> bool:
    if holder.class_path == _FOLIAGE:
        # Actors can be painted as foliage too, so the class tells nothing. The depends table lists what the tail names.
        source = holder.package.source
        needs = source.depends[source.exports.index(holder)] if holder in source.exports else []
        return not needs or target in needs or target.outer is holder
    words = _NAMES_ONLY.get(holder.class_path)
    return not words or any(word in target.class_name for word in words)
