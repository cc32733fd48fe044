"""The installed Domains, as the parser sees them."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from lark import Token

from loomle_core.sal.diagnostics import SalError
from loomle_core.sal.forms import Role, Rule
from loomle_core.sal.grammar import Fragments, Grammar
from loomle_core.sal.lines import STRING_PATTERN, Line
from loomle_core.sal.model import BoundTarget, Form, Target
from loomle_core.sal.scope import Scope
from loomle_core.sal.syntax_errors import first_word
from loomle_core.sal.targets import TargetSpec, unknown_domain

_LONGEST_REMEMBERED = 1000
_DOMAIN_FIELD = re.compile(rf"{STRING_PATTERN}|\bdomain\s*+:\s*+(\w+)")


class Dialect(NamedTuple):
    spec: TargetSpec
    fragments: Fragments = ()


class ForeignForm(SalError):
    """A request that uses a form of another Domain. Its own Target is sound, so a result can still name it."""

    target: BoundTarget


class Dialects:
    def __init__(self, dialects: Mapping[str, Dialect], cache_dir: Path | None) -> None:
        self.specs = {domain: dialect.spec for domain, dialect in dialects.items()}
        self.grammars = {domain: Grammar(dialect.fragments, cache_dir) for domain, dialect in dialects.items()}
        self.core = Grammar((), cache_dir)
        # Agents send the same Target line again and again, and it is most of a small Query.
        self._remembered_target = lru_cache(maxsize=256)(self._read_target)

    def grammar_for(self, line: Line) -> Grammar:
        """Every grammar reads Targets. Guessing the one that the request will need saves loading a second."""
        return self.grammars.get(next(filter(None, _DOMAIN_FIELD.findall(line.text)), ""), self.core)

    def read_target(self, grammar: Grammar, line: Line, offset: int = 0, *, any_domain: bool = False) -> Target:
        read = self._remembered_target if len(line.text) <= _LONGEST_REMEMBERED else self._read_target
        return read(grammar, (line.text, line.number, line.column), offset, any_domain)

    def _read_target(self, grammar: Grammar, place: tuple[str, int, int], offset: int, any_domain: bool) -> Target:
        scope, line = Scope("request"), Line(*place)
        parsed: tuple[Target, dict[str, Token]] = grammar.parse("target", line, scope, offset)
        target, tokens = parsed
        if any_domain and target.domain not in self.specs:
            return target
        try:
            if target.domain not in self.specs:
                raise unknown_domain(target, self.specs)
            return self.specs[target.domain].normalize(target)
        except SalError as error:
            fault = error.diagnostics[0]
            if not fault.path:
                raise
            details = {"supported": fault.supported, "suggestion": fault.suggestion}
            code = fault.code.removeprefix("language.")
            raise scope.error(code, fault.message, tokens[str(fault.path[-1])], **details) from None

    def read_form(self, role: Role, line: Line, scope: Scope, bound: BoundTarget) -> Form:
        grammar = self.grammars[bound.target.domain]
        try:
            form: Form = grammar.parse(role, line, scope)
        except SalError:
            word = first_word(line)
            owners = [name for name, rule in self.all_rules() if rule.role == role and word in rule.first_words]
            if bound.target.domain not in owners and (owners := self._understanding(owners, role, line, scope)):
                raise self.foreign_form(word, owners, line, bound) from None
            raise
        return form

    def _understanding(self, domains: list[str], role: Role, line: Line, scope: Scope) -> list[str]:
        """A first word alone would send `rename door` to the Domain that has `rename to "path"`."""

        def understands(domain: str) -> bool:
            try:
                self.grammars[domain].parse(role, line, scope)
            except SalError as error:
                return error.code != "language.invalid_operation"
            return True

        return list(filter(understands, dict.fromkeys(domains)))

    def foreign_form(self, word: str, owners: list[str], line: Line, bound: BoundTarget) -> ForeignForm:
        domain, names = bound.target.domain, " or ".join(sorted(owners))
        error = ForeignForm(
            "capability.operation_unavailable",
            f"`{word}` belongs to the {names} Domain, and this Target's Domain is {domain}.",
            span=line.span(0, len(word)),
            domain=domain,
            operation=word,
            suggestion=f"Send it with a Target whose domain is {names}.",
        )
        error.target = bound
        return error

    def all_rules(self) -> Iterator[tuple[str, Rule]]:
        """Each Domain's forms, leaving out a Domain whose grammar is broken."""
        for domain, grammar in self.grammars.items():
            try:
                rules = grammar.rules
            except SalError:
                continue
            yield from ((domain, rule) for rule in rules)
