"""The plugin registry, and running one request from text to reply."""
