"""The Data page: newer versions, copies, damage and deletion."""

from playwright.sync_api import expect

from tests.browser.driver import Desk, approved, choose_file, go, import_file, select, settle, stored
from tests.project.test_merging import ANALYSED, WIDE
from tests.words import toy_file


def import_button(page):
    return page.get_by_role("button", name="Import")


def test_a_conflict_is_shown_and_settled_before_the_import(page, server):
    import_file(page, server, ("words.csv", ANALYSED.encode()))
    go(page, "Review")
    desk = Desk(page)
    expect(desk.root).to_contain_text("No word here has this status")
    desk.show("All words")
    desk.search("evler")
    desk.press("ArrowLeft", "Space", "Enter")
    desk.wait_until_saved()
    go(page, "Data")
    choose_file(page, ("words.csv", ANALYSED.replace("ev-ler", "evl-er").replace("hands", "").encode()))
    expect(page.get_by_text("1 in conflict, 1 changed, 0 gone, 0 new.")).to_be_visible()
    expect(page.get_by_text("meaning: hands → empty")).to_be_visible()
    page.get_by_test_id("stRadio").get_by_text("In the file").click()
    expect(page.get_by_text("Before the import")).to_be_visible()
    page.get_by_role("button", name="Import 2 changes").click()
    expect(page.get_by_role("heading", name="Morphemes")).to_be_visible()
    assert approved(page, server)["evler"][0] == "evl-er"


def test_changing_one_role_changes_no_other(page, server):
    page.goto(server.url + "/data")
    choose_file(page, ("wide.csv", WIDE.replace("citation", "kapi").encode()))
    for role, words in (("Not used", 6), ("Word", 9)):
        select(page, "Role of abs", role)
        expect(import_button(page)).to_have_text(f"Import {words} words")


def test_a_file_is_removed_and_a_damaged_upload_hides_nothing(page, server):
    import_file(page, server, ("toy.tsv", toy_file()))
    go(page, "Data")
    choose_file(page, ("broken.segkit", b"SQLite format 3\0 and nothing more"))
    expect(page.get_by_role("alert")).to_contain_text("damaged")
    expect(page.get_by_role("button", name="Turkish nouns", exact=True)).to_be_visible()
    page.get_by_role("tab", name="Paste").click()
    page.get_by_role("textbox", name="Text").fill("evler\nsular")
    page.get_by_role("button", name="Read this text").click()
    page.get_by_text("Add it to toy").click()
    page.get_by_role("button", name="Import 2 changes").click()
    expect(page.locator(".sk-project")).to_contain_text("82 words")
    settle(page)
    go(page, "Data")
    page.get_by_text("Pasted text").click()
    page.get_by_text("Remove this file").last.click()
    page.get_by_role("button", name="Remove it and 2 words").click()
    expect(page.locator(".sk-project")).to_contain_text("80 words")


def test_a_pasted_project_is_named_after_its_words(page, server):
    page.goto(server.url + "/data")
    page.get_by_role("tab", name="Paste").click()
    page.get_by_role("textbox", name="Text").fill("evler\nsular")
    page.get_by_role("button", name="Read this text").click()
    import_button(page).click()
    expect(page.locator(".sk-project")).to_contain_text("Pasted: evler, sular")


def test_an_edit_in_a_project_that_was_deleted_elsewhere_is_explained_and_then_saved(page, server):
    import_file(page, server, ("toy.tsv", toy_file()))
    desk = Desk(page).open("File order")
    tab = page.context.new_page()
    tab.goto(page.url.replace("/review", "/data"))
    tab.get_by_role("button", name="Delete", exact=False).first.click()
    expect(tab.get_by_text("Deleted projects")).to_be_visible()
    desk.root.focus()
    desk.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("The project toy has been deleted")
    page.get_by_role("button", name="Restore it").click()
    expect(page.locator(".sk-project")).to_contain_text("1 approved")


def test_a_damaged_project_opens_and_says_so_once(page, own_server):
    import_file(page, own_server, ("toy.tsv", toy_file()))
    own_server.kill()
    (path,) = (own_server.home / "projects").glob("*.segkit")
    path.write_bytes(path.read_bytes()[:-100])
    own_server.start()
    page.reload()
    expect(page.get_by_text("segkit has repaired it")).to_be_visible()
    page.get_by_role("button", name="Understood").click()
    expect(page.get_by_text("segkit has repaired it")).to_have_count(0)
    assert len(stored(page, own_server).results) == 80


def test_chosen_examples_outlast_a_change_of_purpose(page, server):
    import_file(page, server, ("words.csv", ANALYSED.encode()))
    go(page, "Export")
    page.get_by_text("Examples for a paper", exact=True).click()
    examples = page.get_by_test_id("stMultiSelect")
    expect(examples).to_contain_text("eller")
    examples.get_by_role("combobox").press("Backspace")
    expect(examples).not_to_contain_text("eller")
    page.keyboard.press("Escape")
    for purpose in ("FLEx", "Examples for a paper"):
        page.get_by_role("radio", name=purpose, exact=True).click()
        expect(examples).to_have_count(int(purpose != "FLEx"))
    expect(examples).to_contain_text("evler")
    expect(examples).not_to_contain_text("eller")
