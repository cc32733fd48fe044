"""JSON-RPC, one message a line, over a Unix socket or a Windows named pipe."""

import asyncio
import itertools
import json
import sys
from typing import Any, NoReturn, cast

from loomle_core.bridge.errors import BridgeError, Gone
from loomle_core.bridge.messages import RpcError

MAX_REPLY_BYTES = 256 * 2**20

_TOO_MANY_IN_FLIGHT = -32000
_REFUSED_UNSTARTED = frozenset(
    {
        "runtime.editor_unresponsive",
        "runtime.incompatible",
        "runtime.python_busy",
        "runtime.python_source_staging_failed",
        "runtime.python_unavailable",
        "runtime.starting",
        "tool.invalid_arguments",
        "tool.unknown",
    }
)


class Connection(asyncio.Protocol):
    """Requests overlap, and replies come in any order. One that times out leaves the others alone."""

    def __init__(self) -> None:
        self.is_open = True
        self._waiting: dict[str, asyncio.Future[dict[str, Any]]] = {}
        self._ids = itertools.count(1)
        self._partial = bytearray()

    @classmethod
    async def open(cls, endpoint: str, seconds: float) -> "Connection":
        loop, connection = asyncio.get_running_loop(), cls()
        try:
            async with asyncio.timeout(seconds):
                if sys.platform == "win32":
                    # The default loop there has this method, and retries while the pipe is busy.
                    await cast(Any, loop).create_pipe_connection(lambda: connection, endpoint)
                else:
                    await loop.create_unix_connection(lambda: connection, endpoint)
                # A pipe's transport, unlike a socket's, introduces itself only on the loop's next turn.
                await asyncio.sleep(0)
        except (ConnectionRefusedError, FileNotFoundError):
            raise Gone from None
        except OSError as error:
            cause = str(error) or "it did not answer"
            raise BridgeError("runtime.connect_failed", f"Cannot reach the Editor: {cause}.", retryable=True) from None
        return connection

    async def request(self, method: str, params: dict[str, Any], seconds: float) -> Any:
        if not self.is_open:
            raise _closed()
        request_id = self.send(method, params)
        self._waiting[request_id] = answer = asyncio.get_running_loop().create_future()
        try:
            async with asyncio.timeout(seconds):
                reply = await answer
        except TimeoutError:
            message = f"The Editor did not answer within {seconds:g} s."
            raise BridgeError("runtime.request_timeout", message, retryable=True) from None
        finally:
            del self._waiting[request_id]
        if reply.get("error") is not None:
            raise _refusal(RpcError.read(reply["error"], "runtime.invalid_response"))
        if "result" not in reply:
            raise BridgeError("runtime.invalid_response", "The Bridge's reply has neither a result nor an error.")
        return reply["result"]

    def send(self, method: str, params: dict[str, Any]) -> str:
        """Write a request and return its id. Its reply is dropped unless someone waits for it."""
        request_id = f"loomle-{next(self._ids)}"
        message = {"jsonrpc": "2.0", "id": request_id, "method": method, "params": params}
        line = json.dumps(message, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
        if self.is_open:
            self._transport.write(line.encode(errors="backslashreplace") + b"\n")
        return request_id

    def close(self, cause: BridgeError | None = None) -> None:
        self.is_open = False
        self._partial.clear()
        self._transport.abort()
        for answer in self._waiting.values():
            if not answer.done():
                answer.set_exception(BridgeError(cause.code, cause.text) if cause else _closed())

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def connection_lost(self, exc: Exception | None) -> None:
        if self.is_open:
            self.close()

    def data_received(self, data: bytes) -> None:
        self._partial += data
        if b"\n" in data:
            *lines, self._partial = self._partial.split(b"\n")
            for line in lines:
                if self.is_open and line.strip():
                    self._deliver(line)
        if len(self._partial) > MAX_REPLY_BYTES:
            self.close(BridgeError("runtime.invalid_response", f"The Bridge's reply is over {MAX_REPLY_BYTES} bytes."))

    def _deliver(self, line: bytearray) -> None:
        # A line that cannot be read may have been anyone's reply, so everyone stops waiting.
        try:
            reply = json.loads(line.decode(errors="surrogatepass"), parse_int=_integer, parse_constant=_no_number)
        except (ValueError, RecursionError):
            return self.close(BridgeError("runtime.invalid_json", "The Bridge sent a line that is not JSON."))
        if not isinstance(reply, dict):
            return self.close(BridgeError("runtime.invalid_response", "The Bridge sent JSON that is not a reply."))
        answer = self._waiting.get(str(reply.get("id")))
        if answer and not answer.done():
            answer.set_result(reply)


def _integer(digits: str) -> float:
    return -0.0 if digits == "-0" else int(digits)


def _no_number(word: str) -> NoReturn:
    raise ValueError(word)


def _closed() -> BridgeError:
    return BridgeError("runtime.connection_closed", "The connection to the Editor closed.", retryable=True)


def _refusal(error: RpcError) -> BridgeError:
    data, overloaded = error.data, error.code == _TOO_MANY_IN_FLIGHT and not error.data
    refusal = BridgeError(
        data.code if data else "runtime.rpc_error",
        error.message,
        retryable=data.retryable if data else overloaded,
        detail=str(data.detail or "") if data else "",
    )
    refusal.did_not_run = overloaded or refusal.code in _REFUSED_UNSTARTED
    return refusal
