"""`loomle mcp`."""

from loomle_core.cli.inputs import ProjectDir


def mcp(project: ProjectDir = "") -> None:
    """Serve the eight MCP tools over stdin and stdout."""
    from loomle_core.server.stdio import serve

    serve(project)
