"""Finding the installed plugins and asking them for their contributions."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import pluggy

from loomle_core import hookspecs
from loomle_core.contract.cascades import Cascade
from loomle_core.contract.declarations import Declarations
from loomle_core.contract.domain import Domain
from loomle_core.contract.extensions import Check, Command, ExtensionPoint
from loomle_core.contract.references import UseReader
from loomle_core.execution import builtin, cards, palette
from loomle_core.folders import cache_dir
from loomle_core.sal.diagnostics import SalError
from loomle_core.sal.model import Target
from loomle_core.sal.targets import unknown_domain

if TYPE_CHECKING:
    from loomle_core.sal.language import Fragment, Language

T = TypeVar("T")


@dataclass
class Plugin:
    name: str
    entry_point: EntryPoint | None = None
    error: str | None = None
    """Why the plugin, or a part of it, was skipped."""

    @property
    def distribution(self) -> str:
        return self.entry_point.dist.name if self.entry_point and self.entry_point.dist else self.name

    @property
    def version(self) -> str:
        return self.entry_point.dist.version if self.entry_point and self.entry_point.dist else "unknown"


class Registry:
    """The plugins named by `loomle` entry points, and any `extra` ones, which tests pass by name."""

    def __init__(self, extra: dict[str, object] | None = None) -> None:
        self._manager = pluggy.PluginManager("loomle")
        self._manager.add_hookspecs(hookspecs)
        self._declarations: dict[str, Declarations] = {}
        self._extensions: dict[str, list[Any]] = {}
        self.plugins: list[Plugin] = []
        for entry_point in sorted(entry_points(group="loomle"), key=lambda each: each.name):
            self._register(Plugin(entry_point.name, entry_point))
        for name, implementation in (extra or {}).items():
            self._register(Plugin(name), implementation)
        self.domains = self._collect_domains()

    def domain(self, name: str) -> Domain:
        if name not in self.domains:
            raise unknown_domain(Target(name), self.domains)
        return self.domains[name]

    def declarations(self, name: str) -> Declarations:
        if name not in self._declarations:
            sets = [each for _, found in self._ask("loomle_operations", domain=name) for each in found]
            palettes = [each for _, found in self._ask("loomle_palettes", domain=name) for each in found]
            sets += [palette.operations_for(palettes)] if palettes else []
            domain = self.domain(name)
            self._declarations[name] = Declarations(domain, [*sets, *builtin.operations_for(domain, sets)], palettes)
        return self._declarations[name]

    @cached_property
    def language(self) -> "Language":
        from loomle_core.sal.language import Dialect, Language  # lark takes a while to import

        dialects = {name: Dialect(domain.target, self._fragments(name)) for name, domain in self.domains.items()}
        return Language(dialects, cache_dir())

    def card(self, name: str) -> str:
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
        return [folder for _, found in self._ask("loomle_skills") for folder in found]

    def commands(self) -> list[Command]:
        return [command for _, found in self._ask("loomle_commands") for command in found]

    @cached_property
    def checks(self) -> list[Check]:
        return [*builtin.CHECKS, *(check for _, found in self._ask("loomle_checks", vital=True) for check in found)]

    @cached_property
    def use_readers(self) -> list[UseReader]:
        return [reader for _, found in self._ask("loomle_use_readers", vital=True) for reader in found]

    @cached_property
    def cascades(self) -> list[Cascade]:
        return [cascade for _, found in self._ask("loomle_cascades", vital=True) for cascade in found]

    def extensions(self, point: ExtensionPoint[T]) -> list[T]:
        if point.name not in self._extensions:
            answers = self._ask("loomle_extensions", vital=True, point=point.name)
            self._extensions[point.name] = [each for _, found in answers for each in found]
        return self._extensions[point.name]

    def _register(self, plugin: Plugin, implementation: object = None) -> None:
        self.plugins.append(plugin)
        try:
            self._manager.register(plugin.entry_point.load() if plugin.entry_point else implementation, plugin.name)
        except Exception as error:
            plugin.error = f"{type(error).__name__}: {error}"
            # Registering may have stopped halfway. A name that is taken belongs to the earlier plugin.
            if self._manager.has_plugin(plugin.name) and sum(each.name == plugin.name for each in self.plugins) == 1:
                self._manager.unregister(name=plugin.name)

    def _collect_domains(self) -> dict[str, Domain]:
        domains: dict[str, tuple[Plugin, Domain]] = {}
        for plugin, found in self._ask("loomle_domains"):
            for domain in found:
                if (owner := domains.setdefault(domain.name, (plugin, domain))[0]) is not plugin:
                    plugin.error = f"The Domain {domain.name} is already provided by the plugin {owner.name}."
        return {name: domain for name, (_, domain) in sorted(domains.items())}

    def _fragments(self, domain: str) -> "tuple[Fragment, ...]":
        from loomle_core.sal.language import Fragment

        answers = self._ask("loomle_grammar", lambda file: [file.read_text(encoding="utf-8")], domain=domain)
        return tuple(Fragment(plugin.name, text) for plugin, (text,) in answers)

    def _ask(self, hook: str, read: Any = list, vital: bool = False, **arguments: str) -> Iterable[tuple[Plugin, Any]]:
        """Call a hook one plugin at a time, so that a failure has a name and spares the others.

        Without a `vital` answer, such as a plugin's checks, an edit could go wrong unnoticed; so that failure stops it.
        """
        for implementation in getattr(self._manager.hook, hook).get_hookimpls():
            plugin = next(each for each in self.plugins if each.name == implementation.plugin_name)
            try:
                answer = implementation.function(*(arguments[name] for name in implementation.argnames))
                found = None if answer is None else read(answer)
            except Exception as error:
                plugin.error = f"{hook} failed: {type(error).__name__}: {error}"
                if vital:
                    message = f"The plugin {plugin.name} is broken: {plugin.error}"
                    raise SalError("runtime.plugin_failed", message, suggestion="Update or uninstall it.") from error
            else:
                if found is not None:
                    yield plugin, found
