"""Display names of common engine members that do not follow from their native names."""

FUNCTIONS: dict[str, str] = {}
EVENTS: dict[str, str] = {}
