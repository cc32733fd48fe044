"""What the checks share."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

from loomle_core.api import Export, Finding

T = TypeVar("T")


def fault(rule: str, export: Export, message: str) -> Finding:
    return Finding(f"blueprint.{rule}", message, export.path)


def repeats(items: Iterable[T], key: Callable[[T], Hashable]) -> Iterator[T]:
    """The items whose key an earlier one has. A falsy key, such as a zero Guid, is no key."""
    seen = set()
    for item in items:
        if (found := key(item)) and found in seen:
            yield item
        seen.add(found)
