"""Failures of the Bridge, and of the way to it."""

from loomle_core.sal.diagnostics import SalError


class BridgeError(SalError):
    def __init__(
        self, code: str, text: str, *, retryable: bool = False, detail: str = "", suggestion: str | None = None
    ) -> None:
        lines = [text, *([f"  detail: {detail}"] if detail else []), f"  retryable: {str(retryable).lower()}"]
        default = "Try again; `status` shows the Editor's state." if retryable else None
        super().__init__(code, "\n".join(lines), suggestion=suggestion or default)
        self.text = text
        self.retryable = retryable
        self.detail = detail
        self.did_not_run = False
        """Whether it is certain that the Editor did none of the work."""


class Gone(BridgeError):
    """Nothing listens at the endpoint any more."""

    def __init__(self) -> None:
        super().__init__("runtime.connect_failed", "The Editor has gone.", retryable=True)
