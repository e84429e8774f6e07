"""The desk's edits under haste, changes of page, a second tab, relearning and a killed server."""

from playwright.sync_api import expect

from tests.browser.driver import Desk, approved, go, import_file, select, settle
from tests.words import toy_file


def start(page, server, order="File order"):
    import_file(page, server, ("toy.tsv", toy_file()))
    return Desk(page).open(order)


def approve(desk, count, pause=0):
    """Approve words by keyboard, and return them as they were shown."""
    shown = {}
    for _ in range(count):
        shown[desk.current.get_attribute("data-word")] = "-".join(desk.pieces())
        desk.press("Enter")
        desk.page.wait_for_timeout(pause)
    return shown


def forms(page, server):
    return {word: form for word, (form, _) in approved(page, server).items()}


def test_forty_quick_approvals(page, server):
    desk = start(page, server, order=None)
    desk.root.evaluate(
        """async (desk) => { for (let i = 0; i < 40; i++) {
            desk.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", code: "Enter"}));
            await new Promise((resume) => setTimeout(resume, 30)); } }"""
    )
    desk.wait_until_saved()
    assert len(approved(page, server)) == 40


def test_edits_then_a_filter_a_change_of_page_and_a_reload(page, server):
    desk = start(page, server)
    shown = approve(desk, 5)
    desk.search("tomu")
    shown |= approve(desk, 3)
    go(page, "Order")
    page.reload()
    expect(page.locator(".sk-project")).to_contain_text("8 approved")
    assert forms(page, server) == shown


def test_two_tabs(page, server):
    first = start(page, server)
    tab = page.context.new_page()
    tab.goto(page.url)
    second = Desk(tab).open()
    second.search("gari")
    shown = {}
    for _ in range(4):
        for desk in (first, second):
            desk.root.focus()
            shown |= approve(desk, 1)
    for each in (page, tab):
        expect(each.locator(".sk-project")).to_contain_text("8 approved")
    assert forms(page, server) == shown


def test_retraining_moves_neither_the_list_nor_an_edit_under_way(page, server):
    desk = start(page, server)
    tab = page.context.new_page()
    tab.goto(page.url)
    desk.root.focus()
    desk.press("ArrowDown", "ArrowLeft", "Space")
    listed, edited = desk.words(), desk.pieces()
    tab.get_by_role("button", name="Model and language").click()
    select(tab, "Model", "Morfessor")
    tab.get_by_role("button", name="Use this model").click()
    expect(desk.row("kapitun").locator(".gloss").last).not_to_have_text("ABL")
    settle(page)
    assert (desk.words(), desk.pieces()) == (listed, edited)
    desk.press("Enter")
    desk.wait_until_saved()
    assert forms(page, server) == {"kapide": "kap-i-de"}


def test_a_server_killed_and_restarted_mid_edit(page, own_server):
    desk = start(page, own_server)
    shown = approve(desk, 3)
    own_server.kill()
    shown |= approve(desk, 3)
    expect(desk.saved).to_contain_text("not saved yet")
    own_server.start()
    expect(page.locator(".sk-project")).to_contain_text("6 approved")
    assert forms(page, own_server) == shown


def test_a_tab_closed_before_its_edits_arrived(page, own_server):
    desk = start(page, own_server)
    link = page.url
    own_server.kill()
    shown = approve(desk, 3)
    page.close()
    own_server.start()
    tab = page.context.new_page()
    tab.goto(link.replace("/review", "/order"))
    expect(tab.locator(".sk-project")).to_contain_text("3 approved")
    assert forms(tab, own_server) == shown
    assert not tab.evaluate("Object.keys(localStorage).filter((key) => key.startsWith('segkit/'))")
