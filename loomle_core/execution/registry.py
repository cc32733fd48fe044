"""What the installed plugins contribute, and who keeps a name that two of them claim."""

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import cache, cached_property, partial
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, TypeVar, cast

from loomle_core.contract.declarations import Declarations
from loomle_core.contract.domain import Domain
from loomle_core.contract.extensions import Check, Command, ExtensionPoint
from loomle_core.contract.operations import Operations
from loomle_core.contract.palette import Palette
from loomle_core.execution import builtin, cards, palette
from loomle_core.execution.hooks import Answer, Hooks, Plugin, cause_of
from loomle_core.folders import cache_dir
from loomle_core.hookspecs import hookimpl
from loomle_core.progress import report_progress
from loomle_core.references.cascades import CASCADES, Cascade
from loomle_core.references.finder import USE_READERS, UseReader
from loomle_core.references.sources import ReferenceSource
from loomle_core.sal.diagnostics import SalError
from loomle_core.sal.model import Target
from loomle_core.sal.targets import unknown_domain

if TYPE_CHECKING:
    from loomle_core.sal.forms import Fragment
    from loomle_core.sal.language import Language

T = TypeVar("T")


class _DeclaredHooks:
    """Answers the hooks for the `grammar`, `operations` and `palettes` that a `Domain` declares."""

    def __init__(self, domain: Domain) -> None:
        self._domain = domain

    @hookimpl
    def loomle_grammar(self, domain: str) -> Path | None:
        return self._domain.grammar if domain == self._domain.name else None

    @hookimpl
    def loomle_operations(self, domain: str) -> list[Operations] | None:
        return [resolve_name(name) for name in self._domain.operations] if domain == self._domain.name else None

    @hookimpl
    def loomle_palettes(self, domain: str) -> list[Palette] | None:
        return [resolve_name(name)() for name in self._domain.palettes] if domain == self._domain.name else None


class Registry:
    """The plugins named by `loomle` entry points, and any `extra` ones, which tests pass by name.

    Of two plugins that claim a name, the earlier keeps it. The standard modules come first, and within a Domain, the
    plugin that defines it.
    """

    def __init__(self, extra: dict[str, object] | None = None) -> None:
        self._hooks = Hooks(extra or {})
        self._declarations: dict[str, Declarations] = {}
        self._extensions: dict[str, list[Any]] = {}
        self._grammars: dict[str, tuple[Fragment, ...]] = {}
        self._owners: dict[str, Plugin] = {}
        self._barred: set[tuple[Plugin, str]] = set()
        """Plugins whose additions to a Domain are left out."""
        self.plugins = self._hooks.plugins
        self.domains = self._collect_domains()

    def inspect(self, built_in_commands: Collection[str] = ()) -> list[Plugin]:
        """Load now all that loads on first use, so that each plugin's `error` is complete."""
        from loomle_core.sal.grammar import Grammar

        for name in self.domains:
            try:
                _ = self.declarations(name).palettes
                Grammar(self._fragments(name), cache_dir()).check()
                self.card(name)
            except Exception as error:
                self._owners[name].report(f"Its Domain {name} cannot be used: {cause_of(error)}")
        for plugin, command in self._commands(built_in_commands):
            try:
                command.load()
            except Exception as error:
                plugin.report(f"Its command {command.name} failed to load: {cause_of(error)}")
        self.skills()
        for vital in ("checks", "use_readers", "cascades"):
            with suppress(SalError):
                getattr(self, vital)
        return self.plugins

    def preload(self) -> None:
        """Load now what would load on first use."""
        for done, (name, domain) in enumerate(self.domains.items()):
            report_progress("Loading", done, len(self.domains))
            with suppress(SalError):
                _ = self.declarations(name).palettes
            # Parsers are built, and their patterns compiled, as texts need them.
            for text in (f"t = target {{domain: {name}}}\nquery t", *domain.examples):
                report_progress("Loading", done, len(self.domains))
                with suppress(SalError):
                    self.language.parse_all(text)
        with suppress(SalError):
            _ = self.checks, self.use_readers, self.cascades

    def domain(self, name: str) -> Domain:
        if name not in self.domains:
            raise unknown_domain(Target(name), self.domains)
        return self.domains[name]

    def declarations(self, name: str) -> Declarations:
        if name not in self._declarations:
            domain = self.domain(name)
            self._fragments(name)  # a plugin whose syntax is left out adds no operations either
            sets = self._operations(name)
            palettes = cache(partial(self._items_of, "loomle_palettes", name))
            sets += [palette.operations_for(palettes)] if domain.palettes or palettes() else []
            self._declarations[name] = Declarations(domain, [*sets, *builtin.operations_for(sets)], palettes)
        return self._declarations[name]

    @cached_property
    def language(self) -> "Language":
        from loomle_core.sal.dialects import Dialect
        from loomle_core.sal.language import Language  # lark takes a while to import

        dialects = {
            name: Dialect(domain.target, partial(self._fragments, name)) for name, domain in self.domains.items()
        }
        return Language(dialects, cache_dir())

    @cached_property
    def cards(self) -> dict[str, Path]:
        """Those of the Domains, then those that other plugins add."""
        own = {name: domain.card for name, domain in self.domains.items()}
        return own | {name: file for name, file in self._items("loomle_cards") if name not in own}

    def card(self, name: str) -> str:
        if name not in self.domains and name in self.cards:
            return self.cards[name].read_text(encoding="utf-8")
        if name not in self.domains:
            cause = unknown_domain(Target(name), self.domains).diagnostics[0]
            raise SalError(
                "capability.interface_unavailable",
                cause.message,
                actual=name,
                supported=list(self.domains),
                suggestion=cause.suggestion,
            )
        tables = cards.operation_tables(self.declarations(name), self.language)
        text = self.domains[name].card.read_text(encoding="utf-8")
        return re.sub(r"(?m)^<!-- operations -->$", lambda _: tables, text)

    def skills(self) -> list[Path]:
        return self._items("loomle_skills")

    def commands(self) -> list[Command]:
        return [command for _, command in self._commands()]

    @cached_property
    def checks(self) -> list[Check]:
        return [*builtin.CHECKS, *self._items("loomle_checks", vital=True)]

    @cached_property
    def _reference_sources(self) -> list[ReferenceSource]:
        return self._items("loomle_references", vital=True)

    @cached_property
    def use_readers(self) -> list[UseReader]:
        given = self._items("loomle_use_readers", vital=True)
        return [source.reader() for source in self._reference_sources] + given

    @cached_property
    def cascades(self) -> list[Cascade]:
        given = self._items("loomle_cascades", vital=True)
        return [source.cascade() for source in self._reference_sources] + given

    def extensions(self, point: ExtensionPoint[T]) -> list[T]:
        if point in (USE_READERS, CASCADES):  # these have hooks of their own
            return cast(list[T], self.use_readers if point == USE_READERS else self.cascades)
        if point.name not in self._extensions:
            self._extensions[point.name] = self._items("loomle_extensions", vital=True, point=point.name)
        return self._extensions[point.name]

    def _items(self, hook: str, vital: bool = False, **arguments: str) -> list[Any]:
        return [item for answer in self._hooks.call(hook, vital=vital, **arguments) for item in answer.value]

    def _collect_domains(self) -> dict[str, Domain]:
        domains: dict[str, Domain] = {}
        for plugin, found, _ in self._hooks.call("loomle_domains"):
            for domain in found:
                if (owner := self._owners.setdefault(domain.name, plugin)) is plugin:
                    domains.setdefault(domain.name, domain)
                else:
                    advice = f"If you need nothing else of it, uninstall {plugin.distribution}."
                    self._bar(plugin, domain.name, f"the plugin {owner.name} already provides it. {advice}")
        for name, domain in domains.items():
            self._hooks.register(self._owners[name], _DeclaredHooks(domain), f"the Domain {name}")
        return dict(sorted(domains.items()))

    def _fragments(self, domain: str) -> "tuple[Fragment, ...]":
        """Another plugin's fragment is tried before it joins, so that it cannot take the Domain down."""
        from loomle_core.sal.forms import Fragment
        from loomle_core.sal.grammar import Grammar

        if domain not in self._grammars:
            kept: tuple[Fragment, ...] = ()
            for plugin, file, _ in self._owner_first(self._additions("loomle_grammar", domain), domain):
                try:
                    joined = (*kept, Fragment(plugin.name, file.read_text("utf-8")))
                    if plugin is not self._owners[domain]:
                        Grammar(joined, cache_dir()).check()
                    kept = joined
                except (SalError, OSError, ValueError) as error:
                    self._bar(plugin, domain, cause_of(error))
            self._grammars[domain] = kept
        return self._grammars[domain]

    def _operations(self, domain: str) -> list[Operations]:
        answers = self._additions("loomle_operations", domain)
        claims: dict[str, list[tuple[Answer, type]]] = {}
        for answer in self._owner_first(answers, domain):
            wanted = list(_claims(answer.value))
            # A declaration for a wider class of subjects is a fallback, unless it would be asked first.
            clashes = (
                f"the plugin {other.plugin.name} already declares {name}."
                for name, subject in wanted
                for other, taken in claims.get(name, ())
                if other.plugin is not answer.plugin
                if issubclass(subject, taken) or (answer.priority < other.priority and issubclass(taken, subject))
            )
            if clash := next(clashes, None):
                self._bar(answer.plugin, domain, clash)
                continue
            for name, subject in wanted:
                claims.setdefault(name, []).append((answer, subject))
        return [each for plugin, sets, _ in answers if (plugin, domain) not in self._barred for each in sets]

    def _commands(self, built_in: Collection[str] = ()) -> Iterator[tuple[Plugin, Command]]:
        owners = dict.fromkeys(built_in, "Loomle itself")
        for plugin, found, _ in self._hooks.call("loomle_commands"):
            for command in found:
                if command.name in owners:
                    plugin.report(f"The command {command.name} is already provided by {owners[command.name]}.")
                else:
                    owners[command.name] = f"the plugin {plugin.name}"
                    yield plugin, command

    def _bar(self, plugin: Plugin, domain: str, why: str) -> None:
        self._barred.add((plugin, domain))
        plugin.report(f"Its part of the Domain {domain} is left out: {why}")

    def _additions(self, hook: str, domain: str) -> list[Answer]:
        """What each plugin adds to a Domain. Among equals, the plugin that defines the Domain comes first."""
        answers = [each for each in self._hooks.call(hook, domain=domain) if (each.plugin, domain) not in self._barred]
        return sorted(answers, key=lambda each: (each.priority, each.plugin is not self._owners[domain]))

    def _items_of(self, hook: str, domain: str) -> list[Any]:
        return [each for answer in self._additions(hook, domain) for each in answer.value]

    def _owner_first(self, answers: Iterable[Answer], domain: str) -> list[Answer]:
        return sorted(answers, key=lambda each: each.plugin is not self._owners[domain])


def _claims(sets: Iterable[Operations]) -> Iterator[tuple[str, type]]:
    """Each operation, as a message names it, with each class of subjects that it takes."""
    for each in sets:
        named = [(f"the Query `{query.name}`", query.on) for query in each.queries]
        named += [(f"the statement `{edit.name or edit.verb}`", edit.on) for edit in each.edits]
        yield from ((name, subject) for name, on in named for subject in (on if isinstance(on, tuple) else (on,)))
