"""What a call to a tool comes to."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple


class Answer(NamedTuple):
    blocks: Sequence[str]
    is_error: bool = False
    structured: dict[str, Any] | None = None


Job = Callable[[], Answer]
