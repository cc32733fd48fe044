"""A pytest kit for Domain authors. docs/plugins.md is the guide.

Put `pytest_plugins = ["loomle_core.testing.fixtures"]` in a test file, so that tests leave the user's folders alone.
"""

from loomle_core.execution.registry import Registry
from loomle_core.testing.conformance import check_card, check_domain, run_example
from loomle_core.testing.projects import copy_project, new_project
from loomle_core.testing.session import Answer, Session, installed_plugins

__all__ = [
    "Answer",
    "Registry",
    "Session",
    "check_card",
    "check_domain",
    "copy_project",
    "installed_plugins",
    "new_project",
    "run_example",
]
