"""The shapes of what a Bridge sends. SAL results are checked by the language itself."""

from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, ValidationError, model_validator
from pydantic.alias_generators import to_camel

from loomle_core.bridge.errors import BridgeError
from loomle_core.sal.model import MAX_EXACT_INTEGER

_MAX_NESTING = 100


class Message(BaseModel):
    model_config = ConfigDict(strict=True, alias_generator=to_camel, defer_build=True)

    @classmethod
    def read(cls, data: object, code: str) -> Self:
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            fault = error.errors(include_input=False)[0]
            place = ".".join(map(str, fault["loc"])) or "the top level"
            raise BridgeError(code, f"The Bridge sent a malformed reply. At {place}: {fault['msg']}.") from None


class ClosedMessage(Message):
    model_config = ConfigDict(extra="forbid")


class Versioned(Message):
    protocol_version: float


class Health(Versioned):
    runtime_id: str
    project_id: str
    project_root: str
    lifecycle: Literal["starting", "ready", "draining", "offline", "failed"]
    listener_state: Literal["starting", "listening", "failed", "stopping", "stopped"]
    game_thread_progress_sequence: float
    game_thread_progress_age_ms: float


class Capabilities(Versioned):
    tools: list[str]


class Invoked(Message):
    ok: Literal[True]
    payload: Any = Field(default_factory=dict)


class _ErrorData(Message):
    code: str = Field("runtime.rpc_error", min_length=1)
    retryable: bool = False
    detail: Any = ""


class RpcError(Message):
    code: float = 0
    message: str = "The Bridge reported an error."
    data: _ErrorData | None = None


class _Outcome(ClosedMessage):
    operation: Literal["open", "close"]
    status: Literal["opened", "focused", "already_focused", "closed", "already_closed", "failed"]

    @model_validator(mode="after")
    def _status_fits_operation(self) -> Self:
        if self.status != "failed" and self.status.endswith("closed") != (self.operation == "close"):
            raise ValueError(f"`{self.status}` is no outcome of `{self.operation}`")
        return self


class Presentation(ClosedMessage):
    """The answer to `editor.open` and `editor.close`."""

    subject: Any
    outcome: _Outcome


class _ScriptError(ClosedMessage):
    code: str
    phase: Literal["validation", "staging", "execution", "result", "runtime"]
    message: str
    traceback: str = ""
    retryable: bool


class _Log(ClosedMessage):
    type: Literal["info", "warning", "error"]
    output: str


class _Poll(ClosedMessage):
    operation: Literal["poll"]
    execution_id: str


class _Continuation(ClosedMessage):
    tool: Literal["python"]
    arguments: _Poll
    poll_after_ms: NonNegativeInt


class _Projection(ClosedMessage):
    complete: bool
    marked: NonNegativeInt
    projected: NonNegativeInt


_LOG_KEYS = frozenset({"logs", "logs_truncated", "duration_ms"})
_ANY_STATUS_KEYS = frozenset({"status", "state_may_have_changed", "execution_id", "projection"})
_KEYS_BY_STATUS = {
    "running": [{"elapsed_ms", "continuation"}],
    "succeeded": [{"result", *_LOG_KEYS}],
    "failed": [{"error"}, {"error", *_LOG_KEYS}],
    "lost": [{"error"}],
}


class Execution(ClosedMessage):
    """The record of a Python script's run."""

    status: Literal["running", "succeeded", "failed", "lost"]
    state_may_have_changed: bool
    execution_id: str = Field("", min_length=1)
    result: dict[str, Any] = Field(default_factory=dict)
    error: _ScriptError | None = None
    logs: list[_Log] = Field(default_factory=list)
    logs_truncated: bool = False
    duration_ms: NonNegativeInt = 0
    elapsed_ms: NonNegativeInt = 0
    continuation: _Continuation | None = None
    projection: _Projection | None = None

    @model_validator(mode="after")
    def _keys_fit_status(self) -> Self:
        given = {key for key in self.model_fields_set if getattr(self, key) is not None}
        if given != self.model_fields_set or given - _ANY_STATUS_KEYS not in _KEYS_BY_STATUS[self.status]:
            raise ValueError(f"its keys do not fit the status `{self.status}`")
        if self.continuation and self.continuation.arguments.execution_id != self.execution_id:
            raise ValueError("the continuation is that of another execution")
        _require_exact(self.result)
        return self


def _require_exact(value: object, depth: int = 0) -> None:
    if depth > _MAX_NESTING:
        raise ValueError(f"the result is nested over {_MAX_NESTING} levels deep")
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            _require_exact(item, depth + 1)
    elif (type(value) is int and abs(value) >= MAX_EXACT_INTEGER) or value in (float("inf"), float("-inf")):
        raise ValueError("the result holds a number that JSON cannot carry exactly")
