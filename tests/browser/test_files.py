"""The import preview and the Export page."""

import zipfile

import openpyxl
from playwright.sync_api import expect

from segkit.core.entries import Status
from tests.browser.driver import approved, choose_file, go, import_file, select, settle, stored
from tests.formats.files import FLEXTEXT, GRIDS, saved, workbook


def offer(page, server, name, data):
    page.goto(server.url + "/data")
    choose_file(page, (name, data))


def import_button(page):
    return page.get_by_role("button", name="Import")


def download(page, folder):
    with page.expect_download() as event:
        page.get_by_test_id("stDownloadButton").get_by_role("button").click()
    event.value.save_as(path := folder / event.value.suggested_filename)
    return path


def test_questions_are_answered_and_roles_changed_by_pointing(page, server):
    rows = [
        ["English", "Aché", "![x](http://example.org/a.png)", "kind"],
        ["hair", "aʔa", "tague~rague", "n"],
    ]
    rows += [["two", "miro", "mokoi", "num"], ["eye", "", "MISSING", "n"]]
    offer(page, server, "survey.xlsx", workbook(Notes=[["Ask again"]], Lexicon=rows))
    expect(page.get_by_text("segkit is unsure")).to_be_visible()
    expect(import_button(page)).to_have_count(0)
    select(page, "Which column holds the words", "![x]")
    page.get_by_text("Skip them", exact=True).click()
    expect(page.locator(".sk-account")).to_contain_text("1 row left out")
    expect(import_button(page)).to_have_count(0)
    page.get_by_text("Yes, split at tildes").click()
    expect(import_button(page)).to_have_text("Import 3 words")
    select(page, "Role of kind", "Word class")
    expect(page.get_by_role("combobox", name="Role of kind")).to_have_value("Word class")
    import_button(page).click()
    expect(page.get_by_role("heading", name="Morphemes")).to_be_visible()
    found = [(entry.word, entry.meaning, entry.word_class) for entry in stored(page, server).entries]
    assert found == [("tague", "hair", "n"), ("rague", "hair", "n"), ("mokoi", "two", "num")]


def test_a_legacy_encoding_is_confirmed_before_import(page, server):
    offer(page, server, "list.txt", "niño\nniños\n".encode("cp1252"))
    page.get_by_role("button", name="That is right").click()
    expect(import_button(page)).to_have_text("Import 2 words")


def test_a_workbook_is_corrected_outside_and_comes_back(page, server, tmp_path):
    import_file(page, server, ("verbs.csv", GRIDS.encode()))
    go(page, "Export")
    expect(page.get_by_test_id("stDataFrame")).to_be_visible()
    book = openpyxl.load_workbook(download(page, tmp_path))
    assert [cell.value for cell in book.active[1]][:3] == ["kon-", "1SG", "1SG segmentation"]
    book.active["C2"] = "k-on-ü-n"
    go(page, "Data")
    choose_file(page, ("verbs - segkit.xlsx", saved(book)))
    import_button(page).click()
    expect(page.get_by_role("heading", name="Morphemes")).to_be_visible()
    settle(page)
    assert {word: form for word, (form, _) in approved(page, server).items()} == {"konün": "k-on-ü-n"}
    assert stored(page, server).tally[Status.SUGGESTED] == 6

    go(page, "Export")
    page.get_by_role("radio", name="FLEx", exact=True).click()
    expect(page.get_by_test_id("stDownloadButton").get_by_role("button")).to_be_disabled()
    page.get_by_role("textbox", name="Code of the words").fill("arn")
    page.keyboard.press("Enter")
    with zipfile.ZipFile(download(page, tmp_path)) as archive:
        assert archive.read("texts.flextext").count(b"humanApproved") == 1
        assert b'lang="arn"' in archive.read("lexicon.lift")


def test_every_format_has_a_preview(page, server, tmp_path):
    import_file(page, server, ("home.flextext", FLEXTEXT.encode()))
    go(page, "Export")
    page.context.grant_permissions(["clipboard-read"])
    frame, code = page.frame_locator("iframe").locator("body"), page.get_by_test_id("stCode")
    steps = [
        ("FLEx", page.get_by_role("tab", name="Lexicon"), "Lexicon"),
        ("Examples for a paper", frame, "Did she read the book?"),
        ("LaTeX examples (expex)", code, r"\glb book-\textsc{acc}"),
        ("Allomorphs and graph", frame, "ACC"),
        ("Graph of morpheme order", page.frame_locator("iframe").locator("canvas"), ""),
        ("Other programs", page.get_by_role("tab", name="examples"), "examples"),
        ("Morfessor", code, "Kitabı Kitab ı"),
    ]
    for choice, shown, text in steps:
        page.get_by_text(choice, exact=True).click()
        expect(shown).to_contain_text(text)
        if choice == "Examples for a paper":
            frame.get_by_role("button", name="Copy for Word").click()
            assert "kitap-ı\tokudu" in page.evaluate("navigator.clipboard.readText()")
    assert download(page, tmp_path).read_text(encoding="utf-8") == "Kitabı Kitab ı\n"
