"""The whole loop, and the pages around the desk."""

import pytest
from openpyxl import load_workbook
from playwright.sync_api import expect

from tests.browser.driver import (
    Desk,
    approved,
    choose_file,
    go,
    import_file,
    open_sample,
    select,
    settle,
    stored,
)
from tests.words import STEMS, toy_file, toy_rows, tsv


def drawn_labels(page):
    frame = page.locator("iframe").element_handle().content_frame()
    frame.wait_for_function("() => window.network && document.querySelector('canvas').width > 0")
    return frame.evaluate("Object.fromEntries(network.body.data.nodes.map((node) => [node.label, node.x]))")


def test_upload_inspect_correct_restart_and_export(page, own_server):
    import_file(page, own_server, ("toy.tsv", toy_file()))
    expect(page.locator(".sk-table .sk-chip").first).to_have_text("-lar")
    expect(page.get_by_test_id("stVegaLiteChart").locator("svg, canvas").first).to_be_visible()
    go(page, "Order")
    places = drawn_labels(page)
    assert places["stem"] < places["PL"] < places["LOC"] == places["ABL"]

    desk = Desk(page).open()
    desk.search("kapide")
    desk.click_after(2)
    desk.press("Enter")
    desk.wait_until_saved()
    own_server.kill()
    own_server.start()
    page.reload()
    desk.show("Approved")
    assert desk.pieces() == ["ka", "pi", "de"]

    go(page, "Export")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").first.click()
    with download.value.path().open("rb") as file:
        rows = list(load_workbook(file).worksheets[0].values)
    assert {"kapide", "ka-pi-de", "approved"} <= set(next(row for row in rows if "kapide" in row))


@pytest.mark.parametrize("name", ["data", "morphemes", "order", "review", "compare", "export"])
def test_a_deep_link_works_on_a_cold_server(page, own_server, name):
    page.goto(f"{own_server.url}/{name}")
    expect(page.get_by_text("Or try a sample" if name == "data" else "Go to Data")).to_be_visible()
    expect(page.get_by_test_id("stTopNavLink")).to_have_count(6)
    expect(page.get_by_text("Page not found")).to_have_count(0)


@pytest.mark.parametrize("title", ["Turkish nouns", "Swahili verbs", "Quechua words"])
def test_each_sample_is_one_click_from_its_results(page, server, title):
    open_sample(page, server, title)
    expect(page.locator(".sk-project")).to_contain_text("· 0 approved")
    expect(page.locator(".sk-table .sk-chip").first).to_be_visible()
    page.get_by_role("tab", name="Stems").click()
    expect(page.get_by_text("Stems grouped by")).to_be_visible()


def test_a_bad_file_gets_one_message_and_leaves_the_project_alone(page, server):
    import_file(page, server, ("toy.tsv", toy_file()))
    before = stored(page, server).results
    go(page, "Data")
    for file in [
        ("empty.csv", b""),
        ("paper.pdf", b"%PDF-1.7\n\x00\x01"),
        ("broken.xlsx", b"PK\x03\x04\x00 cut"),
    ]:
        choose_file(page, file)
        expect(page.get_by_role("heading", name=file[0])).to_be_visible()
        expect(page.locator(".sk-error")).to_have_count(1)
        page.get_by_role("button", name="Choose another file").click()
        expect(page.get_by_text("Or try a sample")).to_be_visible()
    assert stored(page, server).results == before


def test_a_newer_version_of_the_sheet(page, server):
    import_file(page, server, ("toy.tsv", toy_file()))
    desk = Desk(page).open("File order")
    desk.press("Enter")
    go(page, "Data")
    choose_file(page, ("toy 2.tsv", toy_file([*STEMS[1:], "nupo"])))
    expect(page.get_by_text("0 changed, 1 gone but kept for your work, 7 gone, 8 new")).to_be_visible()
    page.get_by_role("button", name="Import").click()
    expect(page.locator(".sk-project")).to_contain_text("81 words · 1 approved")


def test_rename_download_delete_restore_and_upload(page, own_server):
    import_file(page, own_server, ("toy.tsv", toy_file()))
    go(page, "Data")
    page.get_by_role("textbox", name="Name").fill("*Kapi* :red[x] -> $a$")
    page.keyboard.press("Enter")
    expect(page.locator(".sk-project b")).to_have_text("*Kapi* :red[x] -> $a$")
    with page.expect_download() as download:
        page.get_by_role("button", name="Backup").click()
    page.get_by_role("button", name="Delete").click()
    expect(page.locator(".sk-project")).to_have_count(0)
    page.get_by_role("button", name="Restore").click()
    expect(page.get_by_role("heading", name="Morphemes")).to_be_visible()

    go(page, "Data")
    first = page.url
    choose_file(page, (download.value.suggested_filename, download.value.path().read_bytes()))
    expect(page.get_by_role("heading", name="Morphemes")).to_be_visible()
    go(page, "Data")
    assert page.url != first
    other = page.get_by_role("button", name="Kapi")
    assert other.locator("p").text_content().replace("\u2060", "") == "*Kapi* :red[x] -> $a$"


def test_words_and_tags_stay_text(page, server):
    tags = {"PL": "<u>href</u>", "LOC": "![x](//example.org/y)", "ABL": "</script>"}
    rows = [(f"*{lemma}*", word, features) for lemma, word, features, _ in toy_rows()]
    segmented = [
        (
            *row,
            form,
            "-".join(
                ["x", *(tags.get(tag, tag) for tag in row[2].split(";")[1:] if tag not in ("SG", "NOM"))]
            ),
        )
        for row, (*_, form) in zip(rows, toy_rows(), strict=True)
    ]
    import_file(
        page, server, ("toy.tsv", tsv(("lemma", "word", "features", "segmentation", "glosses"), *segmented))
    )
    expect(page.locator(".sk-title")).to_contain_text(tags["PL"])
    go(page, "Order")
    assert set(tags.values()) <= drawn_labels(page).keys()
    expect(page.get_by_text(tags["LOC"], exact=True).first).to_be_visible()


def test_rulings_from_the_morphemes_page(page, server):
    import_file(page, server, ("toy.tsv", toy_file()))
    page.get_by_role("button", name="Approve, reject or gloss").click()
    page.get_by_role("button", name="Approve 40 suggested words").click()
    expect(page.locator(".sk-project")).to_contain_text("40 approved")
    page.get_by_role("button", name="Approve, reject or gloss").click()
    page.get_by_role("textbox", name="in its 40 words as").fill("PLUR")
    page.get_by_role("button", name="Save gloss").click()
    expect(page.locator(".sk-title")).to_contain_text("PLUR")
    assert approved(page, server)["kapilarde"][1] == "kapi-PLUR-LOC"

    page.keyboard.press("Escape")
    page.get_by_role("tab", name="Features").click()
    expect(page.get_by_role("row").filter(has_text="NOM")).to_contain_text("has no morph")
    select(page, "Choose one feature", "GEN")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="GEN has no morph").click()
    expect(page.get_by_role("row").filter(has_text="GEN")).to_contain_text("has no morph")
    assert stored(page, server).knowledge.features.unmarked == (("N", "GEN", True),)


def test_letters_and_known_affixes_are_saved_with_the_project(page, server):
    import_file(page, server, ("toy.tsv", toy_file()))
    page.get_by_role("button", name="Model and language").click()
    page.get_by_role("tab", name="Letters").click()
    page.get_by_role("textbox", name="Letters written").fill("rd, ts")
    page.get_by_role("button", name="Save letters").click()
    page.get_by_role("tab", name="Known affixes").click()
    page.get_by_role("textbox", name="A line for each affix").fill("-tun ABL\nks")
    page.get_by_role("button", name="Save affixes").click()
    expect(page.get_by_role("alert")).to_contain_text("“ks” needs a hyphen")
    page.get_by_role("textbox", name="A line for each affix").fill("-tun, -tan ABL\n-ks")
    page.get_by_role("button", name="Save affixes").click()
    expect(page.get_by_role("alert")).to_have_count(0)
    settle(page)
    knowledge = stored(page, server).knowledge
    assert (knowledge.letters, [affix.written for affix in knowledge.affixes]) == (
        ("rd", "ts"),
        ["-tun", "-tan", "-ks"],
    )
