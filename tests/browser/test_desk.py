"""Editing at the review desk."""

import pytest
from playwright.sync_api import expect

from tests.browser.driver import Desk, approved, go, import_file, stored
from tests.project.test_occurrences import STORY
from tests.words import toy_file, tsv


@pytest.fixture
def desk(page, server):
    import_file(page, server, ("toy.tsv", toy_file()))
    return Desk(page).open("File order")


def test_a_cut_is_moved_by_keyboard_and_its_glosses_follow(desk, page, server):
    desk.search("kapilarde")
    assert (desk.pieces(), desk.glosses()) == (["kapi", "lar", "de"], ["kapi", "PL", "LOC"])
    desk.press("Space", "ArrowLeft", "Space")
    assert (desk.pieces(), desk.glosses()) == (["kap", "ilar", "de"], ["kapi", "PL", "LOC"])
    desk.press("Enter")
    desk.wait_until_saved()
    assert approved(page, server) == {"kapilarde": ("kap-ilar-de", "kapi-PL-LOC")}
    desk.press("Control+z")
    expect(desk.current).to_contain_text("suggested")
    assert not approved(page, server)
    desk.press("y")
    expect(desk.current).to_contain_text("approved")


def test_the_mouse_alone_is_enough_and_a_fix_carries_over_in_one_step(desk, page, server):
    desk.click_after(5, desk.row("kapitun"))
    assert desk.pieces() == ["kapi", "tun"]  # The first click only selects.
    desk.click_after(5)
    assert desk.pieces() == ["kapi", "t", "un"]
    page.get_by_role("button", name="Approve Enter").click()
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("checkbox", name="tomu-t-un").uncheck()
    page.get_by_role("button", name="Approve the 18 ticked words").click()
    desk.wait_until_saved()
    saved = approved(page, server)
    assert (len(saved), saved["selalartun"][0], "tomutun" in saved) == (19, "sela-lar-t-un", False)
    page.get_by_role("button", name="Undo Z").click()
    expect(desk.root).to_contain_text("Undone: Approve 18 words")
    assert list(approved(page, server)) == ["kapitun"]


def test_glosses_notes_flags_and_underlying_forms(desk, page, server):
    desk.press("ArrowDown", "g")
    page.keyboard.type("INE")  # Holds the keys of commands, which must stay text.
    desk.press("Enter", "m")
    page.get_by_label("Underlying form of de").fill("DA")
    desk.press("Enter", "n")
    page.keyboard.type("ask *again*")
    desk.press("Enter", "f")
    desk.wait_until_saved()
    entries = {entry.word: entry for entry in stored(page, server).entries}
    suffix = entries["kapide"].approved[0].morphs[1]
    assert (suffix.gloss, suffix.underlying) == ("INE", "DA")
    assert (entries["kapitun"].status, entries["kapitun"].decision.note) == ("flagged", "ask *again*")
    assert [desk.row(word).locator(".sign").text_content() for word in ("kapi", "kapide", "kapitun")] == [
        "○",
        "✓",
        "⚑",
    ]


def test_leipzig_notation_is_typed_and_a_misspelling_is_explained(desk, page, server):
    desk.press("ArrowDown", "t")
    page.get_by_role("textbox", name="Morphs").fill("kapi-da")
    desk.press("Enter")
    expect(desk.root.get_by_role("alert")).to_contain_text("does not spell")
    assert not approved(page, server)
    page.get_by_role("textbox", name="Morphs").fill("k<a>pi-∅=de")
    page.get_by_role("textbox", name="Glosses").fill("<X>door-SG=too")
    desk.press("Enter")
    expect(desk.current).to_have_attribute("data-word", "kapitun")
    expect(desk.row("kapide")).to_contain_text("approved")
    assert desk.pieces(desk.row("kapide")) == ["k", "a", "pi", "∅", "de"]
    desk.press("ArrowUp", "Enter", "ArrowUp", "t")
    expect(page.get_by_role("textbox", name="Morphs")).to_have_value("k<a>pi-∅=de")


def test_leaving_an_edited_word_keeps_the_edit_and_escape_drops_it(desk, page, server):
    desk.press("Space", "ArrowDown", "Space", "Escape", "ArrowDown")
    desk.wait_until_saved()
    assert [form for form, _ in approved(page, server).values()] == ["k-api"]


def test_approving_in_bulk(desk, page, server):
    shown = desk.words()
    desk.press("Shift+Enter")
    desk.wait_until_saved()
    assert list(approved(page, server)) == shown
    expect(page.locator(".sk-learned")).to_be_visible()  # Until then, which words are sure may change.
    page.get_by_role("button", name="Approve the sure ones").click()
    sure = sum((result.confidence or 0) >= 0.95 for result in stored(page, server).results.values())
    page.get_by_role("button", name="in this list").click()
    expect(page.locator(".sk-project")).not_to_contain_text("· 8 approved")
    assert len(approved(page, server)) >= 8 + sure / 2 > 8


def test_right_to_left_words_marks_and_input_methods(page, server):
    import_file(page, server, ("words.tsv", tsv(("word",), ("كتابها",), ("ɛ̃́tɔ",), ("a<b>x",))))
    desk = Desk(page).open("File order")
    assert "".join(desk.pieces(desk.row("a<b>x"))) == "a<b>x"
    assert desk.row("ɛ̃́tɔ").locator(".letter").all_text_contents() == ["ɛ̃́", "t", "ɔ"]
    while desk.current.locator(".cut").count():
        desk.current.locator(".cut").first.click()
    desk.click_after(4)
    stem, suffix = (desk.current.locator(".piece").nth(i).bounding_box() for i in (0, 1))
    assert (desk.pieces(), stem["x"] > suffix["x"]) == (["كتاب", "ها"], True)
    desk.press("ArrowLeft", "Space")
    assert desk.pieces() == ["كتاب", "ه", "ا"]
    desk.press("Space")

    desk.current.locator("input.gloss").first.click()
    devtools = page.context.new_cdp_session(page)
    devtools.send("Input.imeSetComposition", {"text": "ほん", "selectionStart": 2, "selectionEnd": 2})
    desk.press("Enter")  # Belongs to the input method while it composes.
    devtools.send("Input.insertText", {"text": "本"})
    desk.press("Enter", "Enter")
    desk.wait_until_saved()
    assert approved(page, server) == {"كتابها": ("كتاب-ها", "本-?")}


def test_what_is_typed_is_saved_on_leaving_and_dropped_on_escape(desk, page, server):
    desk.press("g")
    page.keyboard.type("OOPS")
    desk.press("Escape", "ArrowDown", "g")
    page.keyboard.type("INE")
    desk.press("Tab")
    page.keyboard.type("door")
    desk.press("Enter", "Enter", "n")
    page.keyboard.type("ask")
    desk.row("kapiks").click()
    desk.press("t")
    page.get_by_role("textbox", name="Morphs").fill("kapik-s")
    page.get_by_role("button", name="Approve Enter").first.click()
    expect(desk.row("kapiks")).to_contain_text("approved")
    assert approved(page, server) == {"kapide": ("kapi-de", "door-INE"), "kapiks": ("kapik-s", "kapi-GEN")}
    assert [result.entry.word for result in stored(page, server).results.values() if result.note] == [
        "kapitun"
    ]


def test_an_undone_mistake_does_not_stay_as_the_suggestion(desk, page, server):
    desk.press("ArrowDown", "g")
    page.keyboard.type("ZZ")
    desk.press("Enter", "Enter")
    expect(page.locator(".sk-learned")).to_be_visible()
    desk.press("s", "Escape", "z")
    expect(desk.current).to_have_attribute("data-word", "kapide")
    expect(desk.current.locator("input.gloss").last).to_have_value("LOC")


def test_a_held_key_approves_one_word(desk, page, server):
    for _ in range(5):
        page.keyboard.down("Enter")
    desk.wait_until_saved()
    assert len(approved(page, server)) == 1


def test_an_edit_under_way_survives_a_change_of_page(desk, page, server):
    desk.press("Space")
    go(page, "Order")
    expect(page.locator(".sk-project")).to_contain_text("1 approved")
    assert approved(page, server)["kapi"][0] == "k-api"


def test_typed_text_outlasts_a_click_on_another_button(desk, page, server):
    desk.press("ArrowDown", "n")
    page.keyboard.type("ask")
    page.get_by_role("button", name="Type T").click()
    page.get_by_role("textbox", name="Glosses").fill("door-INE")
    page.get_by_role("button", name="Note N").click()
    expect(desk.current).to_contain_text("door-INE")
    page.get_by_role("button", name="Flag F").click()
    desk.wait_until_saved()
    (word,) = (r for r in stored(page, server).results.values() if r.entry.word == "kapide")
    assert (word.status, word.note, word.analysis.morphs[1].gloss) == ("flagged", "ask", "INE")


def test_an_underlying_form_shows_in_its_row_and_in_the_offer_which_an_undo_takes_away(desk, page):
    desk.press("ArrowDown", "m")
    page.get_by_label("Underlying form of de").fill("DA")
    desk.press("Enter")
    expect(desk.row("kapide")).to_contain_text("kapi-DA")
    page.get_by_role("button", name="Preview").click()
    expect(desk.root.locator(".offers")).to_contain_text("tomu-DA")
    expect(desk.rows.first.locator(".about > div").first).to_have_attribute("title", "kapi  N SG NOM")
    page.get_by_role("button", name="History").click()
    page.get_by_test_id("stPopoverBody").get_by_role("button", name="Undo").click()
    expect(desk.root.locator(".offers, .offer")).to_have_count(0)


def test_a_word_is_approved_in_one_of_its_sentences(page, server):
    import_file(page, server, ("story.tsv", STORY.encode()))
    desk = Desk(page).open()
    desk.show("All words")
    desk.search("yazlar")
    expect(desk.root).to_contain_text("approved in 1 of 2")
    page.get_by_role("button", name="Approve here").click()
    expect(desk.root).to_contain_text("approved in 2 of 2")
    desk.search("sana")
    expect(desk.current).to_contain_text("du-r")
