"""What an instanced mesh component saves after its properties while it has no instances."""

import struct

from .values import Opaque
from .versions import Release

_INSTANCED = "/Script/Engine.InstancedStaticMeshComponent"
_HIERARCHICAL = "/Script/Engine.HierarchicalInstancedStaticMeshComponent"
_SEEN_BEFORE_CUSTOM_DATA = ((4, 19), (4, 21), (4, 22), (4, 23), (4, 24))


def empty_instances(class_path: str, release: Release) -> Opaque | None:
    """None for other classes, and where no saved file shows the layout."""
    is_hierarchical = class_path == _HIERARCHICAL and release <= (5, 7)
    if class_path != _INSTANCED and not is_hierarchical:
        return None
    if release < (4, 25) and release not in _SEEN_BEFORE_CUSTOM_DATA:
        return None
    of_static_mesh = (0,) * (1 + (release >= (5, 1)) + (release >= (5, 5)))
    is_cooked, has_instance_data = (0,) * (release > (4, 19)), (1,) * (release >= (5, 4))
    # An array is its element's size and a count.
    no_instances = 128 if release >= (5, 0) else 64, 0
    no_custom_data = (4, 0) * (release >= (4, 25))
    no_clusters = (64 if release > (4, 19) else 40, 0) * is_hierarchical
    numbers = of_static_mesh + is_cooked + has_instance_data + no_instances + no_custom_data + no_clusters
    return Opaque(struct.pack(f"<{len(numbers)}i", *numbers))
