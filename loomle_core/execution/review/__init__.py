"""Reviewing packages: one description of what was authored, printed as text or compared with another."""
