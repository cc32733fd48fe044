"""The kit's Session, under the name that the tests import."""

from loomle_core.testing import Answer, Session, installed_plugins

__all__ = ["Answer", "Session", "installed_plugins"]
