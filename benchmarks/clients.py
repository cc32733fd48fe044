"""Timing `loomle` from outside: over MCP with a bare JSON-RPC client, and as a whole process."""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple, Self

import psutil

LOOMLE = shutil.which("loomle", path=sysconfig.get_path("scripts")) or "loomle"

_STATUSES: dict[object, tuple[int, ...]] = {"diff": (1,), "grep": (0, 1)}

EMPTY_SERVER = """
import asyncio
from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server

async def call(context, params):
    return types.CallToolResult(content=[types.TextContent(type="text", text="")])

async def tools(context, params):
    return types.ListToolsResult(tools=[])

async def main():
    server = Server("empty", on_call_tool=call, on_list_tools=tools)
    server.middleware.clear()
    async with stdio_server() as streams:
        await server.run(*streams, server.create_initialization_options())

asyncio.run(main())
"""


class Cost(NamedTuple):
    seconds: float
    peak_bytes: int


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def megabytes(size: int) -> str:
    return f"{size / 1e6:.0f} MB"


def _peak_bytes(pid: int) -> int:
    """The most that a process has held so far. macOS tells only what it holds now."""
    if sys.platform == "linux":
        peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
        return int(peak[1]) * 1024 if peak else 0
    memory = psutil.Process(pid).memory_info()
    return int(getattr(memory, "peak_wset", memory.rss))


class Server:
    """A started MCP server: `loomle mcp` on a project or, without one, a server whose tool does nothing."""

    def __init__(self, project: Path | None, loomle: str = LOOMLE) -> None:
        command = [loomle, "mcp", "--project", str(project)] if project else [sys.executable, "-c", EMPTY_SERVER]
        self._is_busy = False
        started = time.perf_counter()
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        client = {"name": "benchmark", "version": "0"}
        self._ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        self._send({"method": "notifications/initialized"})
        self._ask("tools/list")
        self.start_seconds = time.perf_counter() - started
        self.answer = ""

    @property
    def peak_bytes(self) -> int:
        return _peak_bytes(self._process.pid)

    @property
    def cpu_seconds(self) -> float:
        return float(sum(psutil.Process(self._process.pid).cpu_times()[:2]))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.communicate()

    def time(self, text: str, repeats: int = 1) -> float:
        """The median seconds of a Query or a Patch, which must succeed."""
        tool = "sal_patch" if "\npatch " in text else "sal_query"
        times = []
        for _ in range(repeats):
            started = time.perf_counter()
            result = self._ask("tools/call", name=tool, arguments={"text": text})
            times.append(time.perf_counter() - started)
            self.answer = "\n".join(block["text"] for block in result["content"])
            if result.get("isError"):
                raise RuntimeError(f"{text[:500]}\n{self.answer}")
        return median(times)

    def start(self, text: str) -> None:
        """Send a Query and leave it running."""
        self._is_busy = True
        self._send({"id": 2, "method": "tools/call", "params": {"name": "sal_query", "arguments": {"text": text}}})

    @property
    def is_busy(self) -> bool:
        """Whether the Query that was started has not answered yet."""
        self._ask("ping")
        return self._is_busy

    def canonical(self, target: str) -> str:
        self.time(f"t = {target}\nquery t")
        return self.answer.splitlines()[1].removeprefix("target t = ")

    def rest(self) -> None:
        """Wait until the server has finished what it does in the background."""
        process = psutil.Process(self._process.pid)
        while process.cpu_percent(0.25) > 10:
            pass

    def _send(self, message: dict[str, Any]) -> None:
        assert self._process.stdin
        self._process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self._process.stdin.flush()

    def _ask(self, method: str, **params: Any) -> Any:
        assert self._process.stdout
        self._send({"id": 1, "method": method, "params": params})
        for reply in map(json.loads, self._process.stdout):
            self._is_busy &= reply.get("id") != 2
            if reply.get("id") == 1:
                return reply["result"]
        raise RuntimeError("the server has exited")


def time_command(*arguments: str | Path, repeats: int = 3, text: str = "") -> Cost:
    """Of `loomle` with these arguments, and `text` on its input."""
    times, peak = [], 0
    for _ in range(repeats):
        with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as said:
            given.write(text.encode())
            given.seek(0)
            started = time.perf_counter()
            process = subprocess.Popen([LOOMLE, *arguments], stdin=given, stdout=said, stderr=said)
            while process.poll() is None:
                with suppress(psutil.Error, OSError):
                    peak = max(peak, _peak_bytes(process.pid))
                time.sleep(0.003)
            times.append(time.perf_counter() - started)
            if process.returncode not in _STATUSES.get(arguments[0], (0,)):
                said.seek(0)
                raise RuntimeError(f"{arguments} exited with {process.returncode}: {said.read(2000).decode()}")
    return Cost(median(times), peak)


def time_python(code: str, repeats: int) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        subprocess.run([sys.executable, "-c", code], check=True)
        times.append(time.perf_counter() - started)
    return median(times)
