from types import SimpleNamespace

import pytest

from loomle_core.api import Operations, SalError, hookimpl
from loomle_core.execution.registry import Registry
from tests.execution import notes_plugin
from tests.execution.books import BOOK, FIG, IDS, registry, texts
from tests.support import Session


def plugin(**hooks):
    return SimpleNamespace(**{name: hookimpl(function) for name, function in hooks.items()})


def broken():
    raise ImportError("no module named missing")


def error_of(plugins, name):
    return next(each.error for each in plugins.plugins if each.name == name)


def test_the_six_domains_are_found_through_entry_points():
    plugins = Registry()
    assert {"asset", "blueprint", "class", "graph", "state_tree", "widget"} <= set(plugins.domains)
    assert [each.error for each in plugins.plugins if each.error] == []


def test_a_plugin_adds_an_operation_to_another_plugins_domain(books, tmp_path):
    more = Operations()
    more.query("count", "How many.")(lambda request, book: request.out.comment(str(len(book.notes()))))
    grammar = tmp_path / "more.lark"
    grammar.write_text('operation count: "count"')
    counting = plugin(
        loomle_grammar=lambda domain: grammar if domain == "notes" else None,
        loomle_operations=lambda domain: [more] if domain == "notes" else None,
    )
    session = Session(books.root, Registry({"notes": notes_plugin, "counting": counting}))
    assert session.query(BOOK, "count").comments == ["4"]


@pytest.mark.parametrize(
    "hooks",
    [
        {"loomle_domains": broken},
        {"loomle_domains": lambda unknown_argument: []},
        {"loomle_operations": lambda domain: broken()},
        {"loomle_domains": lambda: notes_plugin.loomle_domains()},
    ],
)
def test_a_faulty_plugin_is_named_and_the_rest_work(books, hooks):
    plugins = Registry({"notes": notes_plugin, "faulty": plugin(**hooks)})
    assert texts(Session(books.root, plugins)) == list(IDS)
    assert error_of(plugins, "faulty")
    assert error_of(plugins, "notes") is None


def test_no_patch_runs_while_a_plugins_checks_cannot_load(books):
    session = Session(books.root, Registry({"notes": notes_plugin, "faulty": plugin(loomle_checks=lambda: broken())}))
    answer = session.patch(BOOK, f"remove {FIG}", refused="runtime.plugin_failed")
    assert "faulty" in answer.diagnostics[0].message
    assert texts(session) == list(IDS)


def test_the_card_lists_the_declared_operations():
    card = registry().card("notes")
    assert "where text = != ~=, length = < >=; order by text, length; page" in card
    assert "Repeat(name, times?) -> copy` | (note) Copy a note." in card
    with pytest.raises(SalError, match=r"capability\.interface_unavailable"):
        registry().card("sound")
