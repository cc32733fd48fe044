"""Everything a Domain may import. hookspecs.py documents the hooks."""

# ruff: noqa: F403

from loomle_core.hookspecs import hookimpl as hookimpl
from loomle_core.package import *
from loomle_core.progress import report_progress as report_progress
from loomle_core.project.public import *
from loomle_core.reflection.public import *
from loomle_core.sal.public import *

from loomle_core.contract import *  # isort: skip
