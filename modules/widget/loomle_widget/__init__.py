"""The Widget Domain: the Widget tree of a Widget Blueprint."""
