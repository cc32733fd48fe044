"""Changes to a Blueprint's declarations, as plain functions that any Domain may call on a Patch's private copy."""
