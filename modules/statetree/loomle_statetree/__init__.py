"""The StateTree Domain: States, tasks, transitions and bindings."""
