"""The core of Loomle. Domain plugins import `loomle_core.api` and nothing else."""
