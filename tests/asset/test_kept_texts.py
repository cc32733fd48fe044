"""`search` from what a server has read ahead: the hits that decoding gives, and never stale ones."""

import os
import random
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from loomle_core.execution.review import kept_texts, search
from loomle_core.progress import Cancelled, listening
from loomle_core.project.index import vocabulary
from tests.asset.test_grep import ALL, MENU, hits
from tests.shared import FULL, needs_shared


def read_ahead(session):
    time.sleep(0.05)  # the index trusts no younger time stamp
    session = session.reopened()
    hits(session, "the first search")
    with session.workspace() as workspace:
        kept_texts.keep_texts(workspace)
    return session


@pytest.fixture
def decoded(monkeypatch):
    names, real = [], search.PackageSearch
    monkeypatch.setattr(search, "PackageSearch", lambda *given: names.append(given[1].name) or real(*given))
    return names


@pytest.mark.parametrize("long_from", [12, 4096])
def test_it_gives_the_same_hits_and_decodes_nothing(demo_session, decoded, monkeypatch, long_from):
    monkeypatch.setattr(kept_texts, "_LONG_TEXT", long_from)
    demo_session.patch(MENU, r'set t.Title.Text = "Größe 開始\nsecond_line here?"', "save")
    texts = ["door", "is LOCKED", "print string", "BoxExtent", "Extent", "Watch"]
    texts += ["GRÖßE 開", "始\nsecond", "d_l", "?", "_"]
    expected = {text: hits(demo_session, text) for text in texts}
    assert [text for text in texts if not expected[text]] == ["Extent"]  # only part of a property's name
    session = read_ahead(demo_session)
    decoded.clear()
    assert {text: hits(session, text) for text in texts} == expected
    assert decoded == []


@needs_shared
def test_it_loses_no_hit_of_a_real_project(corpus_session):
    session = corpus_session("OpenRPGQuests")
    names = sorted({each["name"] for each in hits(session, "quest", "page limit 200")})
    texts = [name[-9:] for name in random.Random(3).sample(names, 40 if FULL else 4)]
    expected = {text: hits(session, text, "page limit 200") for text in texts}
    session = read_ahead(session)
    assert any(expected.values()) and {text: hits(session, text, "page limit 200") for text in texts} == expected


def test_staged_saved_and_deleted_packages_are_followed(demo_session):
    session = read_ahead(demo_session)
    session.patch(MENU, 'set t.Title.Text = "Zebra"')
    for step in (lambda: None, lambda: session.patch(MENU, "save"), lambda: read_ahead(session)):
        step()
        assert "Title" in [each["name"] for each in hits(session, "zebra")]
        assert hits(session, "Loomle Demo", 'where type = "widget"') == []
    (session.root / "Content/UI/WBP_Menu.uasset").unlink()
    assert hits(session, "zebra") == []


def test_a_file_that_changed_unheard_is_decoded(demo_session, monkeypatch):
    session, file = read_ahead(demo_session), demo_session.root / "Content/Door/BP_Door.uasset"
    with session.workspace() as workspace:
        monkeypatch.setattr(workspace.index, "refresh", lambda: None)
    file.write_bytes(file.read_bytes().replace(b"door is locked.", b"door is locked!"))
    assert [each["text"] for each in hits(session, "door is locked")] == ["The door is locked!"]


def test_what_depends_on_another_asset_is_never_kept(demo_session, decoded):
    demo_session.send(
        'n = target {domain: asset, path: "/Game/S_Item"}\npatch n\n'
        'create {palette: "asset.struct", members: {Caption: "string"}}\n\n'
        'm = target {domain: asset, path: "/Game/DT_Items"}\npatch m\n'
        'create {palette: "asset.data_table", RowStruct: "/Game/S_Item"}\n\n'
        't = target {domain: datatable, asset: "/Game/DT_Items"}\npatch t\n'
        'Sword = {palette: "datatable.row", Caption: "a zebra"}\nadd Sword\nsave'
    )
    session = read_ahead(demo_session)
    decoded.clear()
    assert [each["field"] for each in hits(session, "zebra")] == ["Caption"]
    assert hits(session, "door is locked") and decoded == ["/Game/DT_Items"]


def test_large_and_damaged_packages_are_still_searched(demo_session, monkeypatch):
    door, menu = (demo_session.root / f"Content/{name}.uasset" for name in ("Door/BP_Door", "UI/WBP_Menu"))
    monkeypatch.setattr(kept_texts, "LARGEST_KEPT", os.path.getsize(menu) - 1)
    door.write_bytes(door.read_bytes()[:-900])
    session = read_ahead(demo_session)
    assert hits(session, "Loomle Demo", 'where type = "widget"')
    assert session.query(ALL, 'search "locked"').codes == ["validation.unreadable_assets"]


def test_what_other_code_kept_is_not_used(demo_session, decoded, monkeypatch):
    session = read_ahead(demo_session)
    monkeypatch.setattr(kept_texts, "code_stamp", lambda: "another")
    assert hits(session, "door is locked") and "/Game/Door/BP_Door" in decoded


def test_reading_ahead_gives_way_and_goes_on(demo_session, decoded):
    def stop_later(*_):
        if next(steps, None) is None:
            raise Cancelled

    time.sleep(0.05)
    expected, steps = hits(demo_session, "door"), iter(range(8))
    with demo_session.workspace() as workspace, listening(stop_later), pytest.raises(Cancelled):
        kept_texts.keep_texts(workspace)
    assert hits(demo_session.reopened(), "door") == expected
    session = read_ahead(demo_session)
    decoded.clear()
    assert hits(session, "door") == expected and decoded == []


_WORDS = st.text("abc", min_size=1, max_size=4).map(str.encode)


@given(st.dictionaries(_WORDS, st.sampled_from([1, 2, 3, 6, 1 << 63])), _WORDS, st.sampled_from([2, 7, 2**64 - 1]))
def test_a_vocabulary_gives_the_holders_of_a_part_and_of_a_whole_word(holders, part, among):
    packed, expected = vocabulary.pack(holders), 0
    for word, bits in holders.items():
        expected |= bits * (part in word)
    assert vocabulary.holders_of(packed, [part], among) == expected & among
    assert vocabulary.holders_of(packed, [b"\n%b\n" % part], among) == holders.get(part, 0) & among
