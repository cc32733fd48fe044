from dataclasses import replace
from types import SimpleNamespace

import pytest

from loomle_core.api import Command, Operations, SalError, hookimpl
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


def guest(tmp_path, fragment, operations=None):
    grammar = tmp_path / "guest.lark"
    grammar.write_text(fragment)
    return plugin(
        loomle_grammar=lambda domain: grammar if domain == "notes" else None,
        loomle_operations=lambda domain: [operations] if operations and domain == "notes" else None,
    )


@pytest.mark.parametrize(
    "fragment", ["operation count: nonsense=", 'operation notes: "list"', 'operation all: "notes"']
)
def test_a_broken_fragment_does_not_take_down_the_domain_it_adds_to(books, tmp_path, fragment):
    plugins = Registry({"guest": guest(tmp_path, fragment), "notes": notes_plugin})
    assert texts(Session(books.root, plugins)) == list(IDS)
    assert "grammar of the plugin guest is broken" in error_of(plugins, "guest")
    assert error_of(plugins, "notes") is None


def test_a_domains_own_plugin_keeps_a_contested_operation(books, tmp_path):
    rival = Operations()
    rival.query("notes", "Mine.")(lambda request, book: None)
    plugins = Registry({"guest": guest(tmp_path, "", rival), "notes": notes_plugin})
    assert texts(Session(books.root, plugins)) == list(IDS)
    assert "the plugin notes already declares the Query `notes`" in error_of(plugins, "guest")


def test_inspecting_names_every_fault(tmp_path):
    (tmp_path / "own.lark").write_text("operation ???")
    (notes,) = notes_plugin.loomle_domains()
    faulty = {
        "future": SimpleNamespace(LOOMLE_API=99, loomle_domains=hookimpl(lambda: [replace(notes, name="future")])),
        "twin": plugin(loomle_domains=lambda: [replace(notes, name="asset")]),
        "garbled": plugin(
            loomle_domains=lambda: [replace(notes, name="garbled")],
            loomle_grammar=lambda domain: tmp_path / "own.lark" if domain == "garbled" else None,
        ),
        "cardless": plugin(loomle_domains=lambda: [replace(notes, name="cardless", card=tmp_path / "none.md")]),
        "second": plugin(loomle_commands=lambda: [Command("tidy", "", lambda: print)]),
        "usurper": plugin(loomle_commands=lambda: [Command("save", "", lambda: print)]),
        "unloadable": plugin(loomle_commands=lambda: [Command("other", "", broken)]),
        "misspelt": plugin(loomle_domain=lambda: [notes]),
        "checker": plugin(loomle_checks=lambda: broken()),
    }
    plugins = Registry({"first": plugin(loomle_commands=lambda: [Command("tidy", "", lambda: print)]), **faulty})
    errors = {each.name: each.error for each in plugins.inspect(["save"]) if each.error}
    assert errors.keys() == faulty.keys()
    for name, words in {
        "future": "plugin API 99",
        "twin": "the plugin asset already provides it",
        "garbled": "grammar of the plugin garbled is broken",
        "cardless": "none.md",
        "second": "tidy is already provided by the plugin first",
        "usurper": "save is already provided by Loomle",
        "unloadable": "no module named missing",
        "misspelt": "no hook loomle_domain",
        "checker": "loomle_checks failed",
    }.items():
        assert words in errors[name]
    assert "future" not in plugins.domains
    assert "assets" in plugins.card("asset")
