"""A project on disk: discovery, mounts, the asset index, and the workspace that stages and saves edits."""

from loomle_core.project.project import Project, project_id

__all__ = ["Project", "project_id"]
