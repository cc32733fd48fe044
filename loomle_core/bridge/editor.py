"""One Editor process: its health, and calls to its tools. Nothing is ever sent twice."""

import asyncio
import time
import uuid
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from loomle_core.bridge.connection import Connection
from loomle_core.bridge.errors import BridgeError, Gone
from loomle_core.bridge.messages import Capabilities, Health, Invoked, Versioned
from loomle_core.sal.words import LATER_RESERVED, STANDARD_DOMAINS

if TYPE_CHECKING:
    from loomle_core.project.editor_records import Record

DOMAINS_BY_PROTOCOL = {5: frozenset(STANDARD_DOMAINS), 6: LATER_RESERVED.union(STANDARD_DOMAINS)}
PROBE_SECONDS = 1.5
INVOKE_SECONDS = 130.0

_MAX_TICK_AGE_MS = 2000
_CHANGING_TOOLS = ("sal.patch", "python.run")
_TOOLS = {*_CHANGING_TOOLS, "sal.query", "editor.context", "editor.open", "editor.close", "python.poll"}
_MAY_HAVE_RUN = "It was not sent again, and it may have taken effect. Read the current state before you repeat it."


@dataclass(frozen=True)
class State:
    editor: "Editor"
    status: str
    """ready, starting, unresponsive, incompatible or offline."""
    refusal: BridgeError | None = None
    """Why it cannot take a request now."""
    is_gone: bool = False
    is_held: bool = False
    """Whether the Bridge answers while the game thread is busy."""


class Editor:
    def __init__(self, record: "Record") -> None:
        self.record = record
        self.protocol = 0
        """Known once a probe has been answered."""
        self.script: tuple[str, float] | None = None
        """The id of our script that was last seen running, and when it was."""
        # Probes have their own connection, so that nothing that happens to one can disturb a Patch.
        self._connections: dict[str, Connection] = {}
        self._connecting = {"probes": asyncio.Lock(), "calls": asyncio.Lock()}
        self._second_chances = 2
        self._calls: set[asyncio.Future[None]] = set()

    async def probe(self) -> State:
        try:
            health = await self._health()
        except Gone as error:
            return State(self, "offline", error, is_gone=True)
        except BridgeError as error:
            if error.retryable:
                return self._unresponsive(f"The Editor did not answer a health check. {error.text}")
            hint = "Install LoomleBridge 0.7.9 to 0.7.14, or close the Editor to work on the files."
            return State(self, "incompatible", BridgeError("runtime.incompatible", error.text, suggestion=hint))
        phases, age = (health.lifecycle, health.listener_state), health.game_thread_progress_age_ms
        if "starting" in phases:
            return self._not_ready("starting", "runtime.starting", "The Editor is still starting.")
        if "draining" in phases or "stopping" in phases:
            return self._not_ready("offline", "runtime.editor_shutting_down", "The Editor is shutting down.")
        if not 0 <= age <= _MAX_TICK_AGE_MS:
            return self._held(age)
        if phases != ("ready", "listening"):
            return self._not_ready("offline", "project.offline", "The Editor is running, but its Bridge has stopped.")
        return State(self, "ready")

    async def probe_when_free(self) -> State:
        """Our own long call is no fault of the Editor's, so wait for it."""
        state = await self.probe()
        while state.is_held and self._calls:
            await asyncio.wait(self._calls)
            await asyncio.sleep(0.1)  # for the next tick
            state = await self.probe()
        return state

    async def invoke(self, tool: str, arguments: dict[str, Any]) -> Any:
        connection = await self._connection("calls")
        token = {"protocolVersion": self.protocol, "cancellationToken": str(uuid.uuid4())}
        self._calls.add(done := asyncio.get_running_loop().create_future())
        try:
            reply = await connection.request("rpc.invoke", {**token, "tool": tool, "args": arguments}, INVOKE_SECONDS)
            return Invoked.read(reply, "runtime.invalid_invoke_result").payload
        except asyncio.CancelledError:
            if tool not in _CHANGING_TOOLS:
                connection.send("rpc.cancel", token)
            raise
        except BridgeError as error:
            if error.code == "runtime.request_timeout" and not error.detail:
                connection.send("rpc.cancel", token)  # stops it only if it has not started
            if tool in _CHANGING_TOOLS and not error.did_not_run:
                error.diagnostics = [replace(error.diagnostics[0], suggestion=_MAY_HAVE_RUN)]
            raise
        finally:
            self._calls.remove(done)
            done.set_result(None)

    def close(self) -> None:
        for connection in self._connections.values():
            connection.close()

    async def _connection(self, purpose: str) -> Connection:
        async with self._connecting[purpose]:
            connection = self._connections.get(purpose)
            if connection is None or not connection.is_open:
                connection = await self._connect()
                try:
                    if purpose == "calls":
                        await self._require_tools(connection)
                except BaseException:
                    connection.close()
                    raise
                self._connections[purpose] = connection
            return connection

    async def _connect(self) -> Connection:
        """A live listener can look absent for a moment: between two pipe instances, or with a full backlog."""
        while True:
            try:
                connection = await Connection.open(self.record.endpoint, PROBE_SECONDS)
            except Gone:
                if not self._second_chances:
                    raise
                self._second_chances -= 1
                await asyncio.sleep(0.05)
            else:
                self._second_chances = 2
                return connection

    async def _require_tools(self, connection: Connection) -> None:
        reply = await connection.request("rpc.capabilities", {}, PROBE_SECONDS)
        offered = Capabilities.read(reply, "runtime.incompatible")
        if offered.protocol_version != self.protocol:
            raise BridgeError("runtime.incompatible", "The Bridge names two different protocols.")
        if missing := _TOOLS.difference(offered.tools):
            raise BridgeError("runtime.incompatible", f"The Bridge lacks these tools: {', '.join(sorted(missing))}.")

    async def _health(self, may_reconnect: bool = True) -> Health:
        record = self.record
        connection = await self._connection("probes")
        try:
            reply = await connection.request("rpc.health", {"protocolVersion": record.protocol}, PROBE_SECONDS)
        except BridgeError as error:
            if error.code == "runtime.connection_closed" and may_reconnect:
                return await self._health(may_reconnect=False)  # tells a dropped connection from an exit
            raise
        protocol = Versioned.read(reply, "runtime.invalid_health").protocol_version
        if protocol not in DOMAINS_BY_PROTOCOL:
            raise BridgeError("runtime.incompatible", f"The Bridge speaks protocol {protocol:g}; Loomle needs 5 or 6.")
        health = Health.read(reply, "runtime.invalid_health")
        identity = health.runtime_id, health.project_id, health.project_root
        if identity != (record.runtime_id, record.project_id, record.root):
            raise BridgeError("runtime.identity_mismatch", f"Another Editor answers at {record.endpoint}.")
        self.protocol = int(protocol)
        return health

    def _held(self, age: float) -> State:
        if self.script and age > 0 and time.monotonic() - age / 1000 < self.script[1]:
            message = f"The Editor is still running the script {self.script[0]}."
            busy = BridgeError("runtime.python_busy", message, retryable=True, suggestion="Poll it until it ends.")
            return State(self, "unresponsive", busy, is_held=True)
        cause = "an earlier call of this session" if self._calls else "a long task or a dialog"
        return replace(self._unresponsive(f"The Editor is held up by {cause}."), is_held=True)

    def _unresponsive(self, message: str) -> State:
        return self._not_ready("unresponsive", "runtime.editor_unresponsive", message)

    def _not_ready(self, status: str, code: str, message: str) -> State:
        return State(self, status, BridgeError(code, message, retryable=True))
