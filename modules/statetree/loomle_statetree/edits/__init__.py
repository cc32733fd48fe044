"""Changes to a tree's objects. After any of them, call `compiled.clear_compiled`; an open Target does that itself."""
