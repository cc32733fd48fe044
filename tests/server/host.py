"""Running the installed `loomle` as its users do: from an MCP host, and from a shell."""

import os
import shutil
import subprocess
import sysconfig
import time
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters, types

LOOMLE = shutil.which("loomle", path=sysconfig.get_path("scripts"))
ALL_ASSETS = "a = target {domain: asset}\nquery a\nassets"
CHARACTER = "/Game/Variant_Combat/Blueprints/BP_CombatCharacter.BP_CombatCharacter"


def run_loomle(*arguments, stdin=b"", cwd=None, env=None, command=LOOMLE):
    done = subprocess.run(
        [command, *arguments], input=stdin, capture_output=True, cwd=cwd, env=os.environ | (env or {}), timeout=120
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Traceback" not in done.stderr, done.stderr
    return done


class Host:
    """The SDK's client, made synchronous."""

    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def tools(self):
        return self.portal.call(self.client.list_tools).tools

    def start(self, tool, arguments, **options):
        """A future of the result. Cancelling it cancels the call."""
        return self.portal.start_task_soon(partial(self.client.call_tool, tool, arguments, **options))

    def blocks(self, tool, arguments, is_error=False):
        result = self.start(tool, arguments).result()
        blocks = [block.text for block in result.content]
        assert result.is_error == is_error, "\n".join(blocks)
        return blocks

    def ask(self, tool, **arguments):
        return "\n".join(self.blocks(tool, arguments))

    def refused(self, tool, **arguments):
        return "\n".join(self.blocks(tool, arguments, is_error=True))


@contextmanager
def serving(cwd, *arguments, env=None, command=LOOMLE, **client_options):
    ours = {name: value for name, value in os.environ.items() if name.startswith("LOOMLE_")}
    server = StdioServerParameters(command=command, args=["mcp", *arguments], cwd=cwd, env=ours | (env or {}))
    client = Client(server, read_timeout_seconds=120, **client_options)
    with start_blocking_portal() as portal, ExitStack() as connection:
        connection.enter_context(portal.wrap_async_context_manager(client))
        try:
            yield Host(portal, client)
        finally:
            connection.close()  # without the test's failure, which the client would bury in exception groups


def giving_roots(folders):
    async def list_roots(context):
        return types.ListRootsResult(roots=[types.Root(uri=folder.as_uri()) for folder in folders])

    return list_roots


def make_project(folder):
    (folder / "Content").mkdir(parents=True)
    (folder / f"{folder.name}.uproject").write_text('{"FileVersion": 3, "EngineAssociation": "5.6"}')
    return folder


def with_sample_plugins(folder):
    """The environment in which a server finds sample_plugin.py, and a second plugin that cannot be imported."""
    shutil.copy(Path(__file__).with_name("sample_plugin.py"), folder)
    info = folder / "loomle_sample-2.5.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: loomle-sample\nVersion: 2.5\n")
    (info / "entry_points.txt").write_text("[loomle]\nsample = sample_plugin\nbroken = no_such_module\n")
    skill = folder / "skills" / "tidy-up"
    (skill / "references").mkdir(parents=True)
    (skill / "SKILL.md").write_text("---\nname: tidy-up\ndescription: Tidy a graph.\n---\nStart here.\n")
    (skill / "references" / "b.md").write_text("Second.")
    (skill / "references" / "a.md").write_text("First.")
    return {"PYTHONPATH": str(folder)}


def wait_for(path):
    deadline = time.monotonic() + 60
    while not path.exists():
        assert time.monotonic() < deadline, f"{path.name} never appeared"
        time.sleep(0.01)
