"""Running one Query on an open Target."""

from typing import Any

from loomle_core.contract.domain import noun_of
from loomle_core.contract.operations import QueryOperation
from loomle_core.contract.request import QueryRequest
from loomle_core.execution.paging import run_collection
from loomle_core.sal.diagnostics import SalError, did_you_mean


def run_query(request: QueryRequest[Any], page_bytes: int | None = None) -> str | None:
    """Print the answer to `request.out`, and return the cursor of the next page if there is one."""
    form = request.statement
    candidates = [each for each in request.declarations.queries if each.name == form.kind]
    if not candidates:
        raise _unavailable(request)
    subject = request.opened
    if ref := form.get("target") or form.get("root"):
        subject, request.path = request.place(ref)
        if request.path and not any(isinstance(subject, each.on) for each in candidates):
            request.subject(ref)  # says which member is missing
    operation = next((each for each in candidates if isinstance(subject, each.on)), None)
    if operation is None:
        usable = dict.fromkeys(each.name for each in request.declarations.queries if isinstance(subject, each.on))
        message = f"`{_spoken(form.kind)}` does not apply to this {noun_of(subject)}."
        raise SalError("capability.operation_unavailable", message, supported=[_spoken(name) for name in usable])
    _check_clauses(request, operation)
    if operation.is_collection:
        return run_collection(request, operation, subject, page_bytes)
    operation.run(request, subject)
    return None


def _spoken(kind: str) -> str:
    return "@id" if kind == "object" else kind.replace("_", " ")


def _unavailable(request: QueryRequest[Any]) -> SalError:
    kind, domain = request.statement.kind, request.declarations.domain.name
    if kind == "object":
        request.place(request.statement["target"])  # a Domain without identities says so here
    return SalError(
        "capability.reference_unavailable" if kind == "references" else "capability.operation_unavailable",
        f"`{_spoken(kind)}` is unavailable in the {domain} Domain.",
        domain=domain,
        operation=kind,
        supported=list(dict.fromkeys(_spoken(each.name) for each in request.declarations.queries)),
    )


def _check_clauses(request: QueryRequest[Any], operation: QueryOperation) -> None:
    query, name = request.query, _spoken(operation.name)
    for detail in query.details:
        if detail not in operation.details:
            raise SalError(
                "capability.detail_unavailable",
                f"`{name}` does not take `with {detail}`.",
                span=query.clause_spans.get("with"),
                supported=list(operation.details),
                suggestion=did_you_mean(detail, operation.details),
            )
    if not operation.is_collection:
        for clause, span in query.clause_spans.items():
            if clause in ("where", "order by"):
                raise SalError("capability.clause_unavailable", f"`{name}` does not take `{clause}`.", span=span)
