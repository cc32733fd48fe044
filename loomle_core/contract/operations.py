"""Declaring operations. One declaration drives validation, `with schema`, the card and the alternatives in errors."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

from loomle_core.contract.domain import OpenTarget
from loomle_core.contract.forwarding import Lowering
from loomle_core.sal.model import Expr, Form

Handler = TypeVar("Handler", bound=Callable[..., Any])
Subjects = type | tuple[type, ...]
Availability = Callable[[Any, Any], str | None]
"""Given the request and a subject: why the operation cannot be used on it now, or None when it can."""
Steps = tuple[str | int, ...]


@dataclass(frozen=True)
class Column:
    """Something of a collection's items that `where` and `order by` can name.

    Under a name such as `tag.*`, `get` also receives the part after the dot. It returns None for a missing value.
    Without `get` the core only validates the condition, and the handler reads it from `request.query.where`.
    """

    get: Callable[..., object] | None
    operators: Sequence[str] = ("=", "!=")
    orders: bool = False
    ignore_case: bool = False
    boolean: bool = False


@dataclass(frozen=True)
class QueryOperation:
    name: str
    about: str
    run: Callable[..., Any]
    on: Subjects = object
    details: Sequence[str] = ()
    show: Callable[..., object] | None = None
    columns: Mapping[str, Column] = field(default_factory=dict)
    notices_edits: bool = False
    files_only: bool | Callable[[Form], bool] = False
    page_size: int | None = None

    @property
    def is_collection(self) -> bool:
        return self.show is not None


@dataclass(frozen=True)
class Edit:
    verb: str
    about: str
    run: Callable[..., Any]
    on: Subjects = object
    available: Availability | None = None
    name: str | None = None
    """The operation that `invoke` names."""
    outputs: Sequence[str] = ()
    terminal: bool = False
    takes_path: bool = False
    files_only: bool = False
    lower: Lowering | None = None
    makes_asset: bool = False
    elements: bool = False
    """It stands for `append`, `insert`, and the `remove` and `move` of an element."""

    @cached_property
    def parameters(self) -> dict[str, inspect.Parameter]:
        found = inspect.signature(self.run, eval_str=True).parameters
        return {name: parameter for name, parameter in found.items() if parameter.kind is parameter.KEYWORD_ONLY}

    @property
    def signature(self) -> str:
        if self.name is None:
            return self.verb
        names = [name if given.default is given.empty else f"{name}?" for name, given in self.parameters.items()]
        return f"{self.name}({', '.join(names)})" + (f" -> {', '.join(self.outputs)}" if self.outputs else "")


@dataclass(frozen=True)
class ElementEdit:
    """What a Field with `elements` is given in place of a value, by `append`, `insert`, `remove` and `move`.

    Pass it on to `Values` as if it were the value, with the same path.
    """

    verb: str
    value: Any = None
    anchor: int | None = None
    """For `move`: the index that the element goes before, or `after`."""
    after: bool = False


@dataclass(frozen=True)
class Field:
    """A field of a subject. `set` and `reset` receive the rest of a nested path, which is empty for the whole field."""

    name: str
    type: str = ""
    set: Callable[[Steps, Expr], None] | None = None
    reset: Callable[[Steps], object] | None = None
    nested: bool = False
    """Whether a path may go on past the name."""
    why: str | None = None
    """Why it cannot be set or reset, when that is not obvious."""
    elements: bool = False
    """Whether `set` takes an `ElementEdit`, as it does when it ends in `Values`."""


@dataclass(frozen=True)
class FieldSource:
    on: Subjects
    list: Callable[[Any, Any], Iterable[Field]]


class Operations:
    """A set of declarations. Make one per file, decorate its handlers, and return it from `loomle_operations`.

    Every handler takes the request and its subject: what the operation's reference names, else the open Target.
    Several may share a name when their `on` differs. Refuse by raising SalError.

    Mark with `files_only` what a running Editor does not know. While one is connected, such a Query is answered from
    the saved files with a warning, and such a Patch statement is refused.
    """

    def __init__(self) -> None:
        self.queries: list[QueryOperation] = []
        self.edits: list[Edit] = []
        self.field_sources: list[FieldSource] = []

    def query(
        self, name: str, about: str, *, on: Subjects = OpenTarget, details: Sequence[str] = (), files_only: bool = False
    ) -> Callable[[Handler], Handler]:
        """A read that prints to `request.out`. `name` is its grammar rule; `object` is the bare `@id` read."""
        return _adding(self.queries, lambda run: QueryOperation(name, about, run, on, details, files_only=files_only))

    def collection(
        self,
        name: str,
        about: str,
        *,
        show: Callable[[Any, Any], object],
        on: Subjects = OpenTarget,
        columns: Mapping[str, Column] | None = None,
        details: Sequence[str] = (),
        notices_edits: bool = False,
        files_only: bool | Callable[[Form], bool] = False,
        page_size: int | None = None,
    ) -> Callable[[Handler], Handler]:
        """A paged read. The handler prints any header and returns the items, in default order and lazily if it likes.

        The core filters, orders and pages them, and calls `show(request, item)` for those on the page.
        With `notices_edits`, a cursor expires when the Target's package changes.
        `files_only` may be a test of the operation's form, where an Editor knows only some of them.
        `page_size` replaces the usual size of a page, for items that print short.
        """
        return _adding(
            self.queries,
            lambda run: QueryOperation(
                name,
                about,
                run,
                on,
                details,
                show,
                {} if columns is None else columns,
                notices_edits,
                files_only,
                page_size,
            ),
        )

    def edit(
        self,
        verb: str,
        about: str,
        *,
        on: Subjects = OpenTarget,
        available: Availability | None = None,
        terminal: bool = False,
        takes_path: bool = False,
        files_only: bool = False,
        lower: Lowering | None = None,
        makes_asset: bool = False,
    ) -> Callable[[Handler], Handler]:
        """A Patch statement. Just change the objects: the core stages them, or drops them on a dry run or an error.

        A `terminal` statement changes nothing. Only `save` may follow it, and it runs after all the text's edits.
        With `takes_path` the operand may name a field of the subject, as it does for `set`; see `request.path`.
        With `lower`, a running Editor is sent the statements that it returns in place of this one.
        A Patch that starts with a `makes_asset` statement runs on the files even then: it touches nothing that exists.
        """
        options = {"terminal": terminal, "takes_path": takes_path or verb in ("set", "reset"), "files_only": files_only}
        options["makes_asset"] = makes_asset
        return _adding(self.edits, lambda run: Edit(verb, about, run, on, available, None, (), lower=lower, **options))

    def elements(
        self, *, on: Subjects = OpenTarget, available: Availability | None = None
    ) -> Callable[[Handler], Handler]:
        """For a Domain with its own `set`: let the handler take the edits of arrays too, as an `ElementEdit` value."""
        about = "Add to an array. Also `insert x.Tags[0] = v`, `remove x.Tags[2]`, `move x.Tags[2] before x.Tags[0]`."
        options = {"takes_path": True, "files_only": True, "elements": True}
        return _adding(
            self.edits, lambda run: Edit("append", about, run, on, available, None, (), lower=None, **options)
        )

    def invoke(
        self,
        name: str,
        about: str,
        *,
        on: Subjects = OpenTarget,
        available: Availability | None = None,
        outputs: Sequence[str] = (),
        files_only: bool = False,
    ) -> Callable[[Handler], Handler]:
        """An `invoke` operation. Its arguments are the handler's keyword-only parameters, checked by annotation.

        The handler returns a dict of the subjects that `as` can bind, by selector.
        """
        return _adding(
            self.edits, lambda run: Edit("invoke", about, run, on, available, name, outputs, files_only=files_only)
        )

    def fields(self, *, on: Subjects = OpenTarget) -> Callable[[Handler], Handler]:
        """The handler yields the `Field`s of a subject, for `set`, `reset` and `with schema`."""
        return _adding(self.field_sources, lambda run: FieldSource(on, run))


def _adding(declarations: list[Any], declare: Callable[[Any], object]) -> Callable[[Handler], Handler]:
    def decorate(handler: Handler) -> Handler:
        declarations.append(declare(handler))
        return handler

    return decorate
