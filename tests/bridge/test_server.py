"""The real server, between an MCP host and a scripted Bridge."""

import json
import subprocess
import time

import pytest

from tests.bridge.scripted import GUID, ignore
from tests.bridge.test_live_tools import DONE, POLL, RUN, RUNNING
from tests.server.host import LOOMLE, serving

TARGET = f't = target {{domain: blueprint, asset: "/Game/A.A", id: "{GUID}"}}'
PATCH = {"text": f"{TARGET}\npatch t\ncompile"}


def test_calls_side_by_side(root, start_editor):
    editor = start_editor(root)
    editor.on_invoke = ignore
    with serving(root) as host:
        slow = host.start("sal_patch", PATCH)
        patch = editor.wait_for("sal.patch")
        assert "engine: editor" in host.ask("status")

        calls = [host.start("sal_query", {"text": f"{TARGET}\nquery t\nvariable V{number}"}) for number in range(50)]
        editor.wait_for("sal.query", 50)
        for call in reversed(editor.invoked("sal.query")):
            call.succeed(call.args["object"]["operation"]["name"])
        for number, call in enumerate(calls):
            assert call.result().content[0].text.endswith(f"# V{number}")
        assert len({call.params["cancellationToken"] for call in editor.invoked("sal.query")}) == 50

        patch.succeed("slow")
        assert slow.result().content[0].text.endswith("# slow")


def test_only_calls_that_change_nothing_are_cancelled(root, start_editor):
    editor = start_editor(root)
    with serving(root) as host:
        editor.on_invoke = lambda call: call.answer(DONE | {"result": {"text": "a\udc80"}})
        assert host.start("python", RUN).result().structured_content["result"] == {"text": "a?"}
        editor.on_invoke = lambda call: call.answer(RUNNING)
        host.ask("python", **RUN)
        editor.on_invoke = ignore
        pending = [host.start("sal_patch", PATCH), host.start("python", RUN), host.start("python", POLL)]
        patch, run, poll = (
            editor.wait_for("sal.patch"),
            editor.wait_for("python.run", 3),
            editor.wait_for("python.poll"),
        )
        for call in pending:
            call.cancel()
        editor.wait_for("rpc.cancel")
        time.sleep(0.2)
        cancelled = [call.params["cancellationToken"] for call in editor.calls if call.method == "rpc.cancel"]
        assert cancelled == [poll.params["cancellationToken"]]
        patch.succeed()
        run.answer(DONE)


@pytest.mark.parametrize("hangs", [False, True])
def test_the_server_exits_when_stdin_closes(root, start_editor, hangs):
    editor = start_editor(root)
    editor.on_invoke = ignore if hangs else editor.on_invoke
    hello = {"protocolVersion": "2024-11-05", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "sal_patch", "arguments": PATCH}},
    ]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([LOOMLE, "mcp"], cwd=root, encoding="utf-8", **pipes) as server:
        print(*(json.dumps({"jsonrpc": "2.0"} | each) for each in messages), sep="\n", file=server.stdin, flush=True)
        editor.wait_for("sal.patch")
        _, errors = server.communicate(timeout=30)
    assert (server.returncode, errors, len(editor.invoked("sal.patch"))) == (0, "", 1)
