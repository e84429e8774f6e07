"""The Compare page."""

import csv

from playwright.sync_api import expect

from tests.browser.driver import Desk, choose_file, go, import_file, open_sample, select, stored
from tests.evaluation.words import FORMS

WORDS = {form.replace("-", ""): form for form in FORMS} | {"talo": "t-al-o"}  # One word that all get wrong.


def button(page, name):
    return page.get_by_role("button", name=name).first


def run(page, name="Compare the models"):
    button(page, name).click()
    expect(page.locator(".sk-job")).to_be_visible()
    expect(button(page, "Compare again")).to_be_enabled()


def chart(page, tab, name):
    """A chart on a tab, once it has drawn its marks."""
    page.get_by_role("tab", name=tab, exact=True).click()
    found = page.locator(f".st-key-chart-{name}")
    expect(found.locator(".role-mark path").first).to_be_attached()
    return found


def downloaded(page, control):
    with page.expect_download() as download:
        control.click()
    return download.value.path()


def test_a_sample_is_compared_charted_downloaded_and_a_model_adopted(page, server):
    open_sample(page, server)
    go(page, "Compare")
    run(page)
    expect(page.locator(".sk-verdict")).to_contain_text("608 words")
    expect(page.locator(".sk-warning")).to_contain_text("Scores on it prove nothing")
    for tab, name in (
        ("Errors", "mistakes"),
        ("Errors", "groups"),
        ("Agreement", "agreement"),
        ("Run time", "time"),
    ):
        expect(chart(page, tab, name)).to_contain_text("Morfessor")
    scores = chart(page, "Scores", "scores")
    expect(scores.locator(".mark-rect.role-mark path")).to_have_count(7 * 5)
    expect(scores).to_contain_text("seed 0")

    assert downloaded(page, scores.get_by_role("button", name="PNG")).read_bytes().startswith(b"\x89PNG")
    assert r"\begin{tabular}" in downloaded(page, button(page, "LaTeX")).read_text(encoding="utf-8")
    with downloaded(
        page, page.get_by_test_id("stDownloadButton").filter(has_text="Table").locator("button:visible")
    ).open(encoding="utf-8-sig") as table:
        accuracy = {r["model"]: r["score"] for r in csv.DictReader(table) if r["metric"] == "Word accuracy"}
    assert float(accuracy["MIASEG"]) > float(accuracy["Never cut"])
    expect(scores).to_contain_text(accuracy["MIASEG"])

    page.locator(".st-key-adopt-MIASEG button").click()
    expect(page.locator(".st-key-adopt-Automatic")).to_be_visible()
    assert stored(page, server).setup.model == "miaseg"
    page.reload()
    chart(page, "Scores", "scores")
    expect(page.get_by_text("out of date")).to_have_count(0)


def test_from_bare_words_with_no_gold_to_scores(page, server):
    import_file(page, server, ("words.txt", "\n".join(WORDS).encode()))
    go(page, "Compare")
    run(page)
    expect(page.locator(".sk-verdict")).to_contain_text("cannot tell which model is best")
    expect(page.get_by_text("MIASEG needs words with features")).to_be_visible()
    chart(page, "Agreement", "agreement")
    expect(chart(page, "Run time", "time")).to_contain_text("reusing earlier work")
    run(page, "Time every model from scratch")
    expect(chart(page, "Run time", "time")).not_to_contain_text("reusing earlier work")

    button(page, "Review 50 random words").click()
    desk = Desk(page)
    expect(desk.current).to_be_visible()
    desk.root.focus()
    desk.press("Enter")
    desk.wait_until_saved()
    go(page, "Compare")
    expect(page.get_by_text("These results are out of date")).to_be_visible()
    assert [entry.decision.how for entry in stored(page, server).entries if entry.approved] == ["random"]

    button(page, "Right answers").click()
    rows = "".join(f"{word}\t{form}\n" for word, form in WORDS.items())
    choose_file(page, ("*gold*<b>.tsv", f"word\tsegmentation\n{rows}".encode()))
    button(page, "Score against 60 words").click()
    button(page, "Variants").click()
    select(page, "Model to vary", "Morfessor")
    page.get_by_text("Let it learn from your corrections").click()
    button(page, "Add Morfessor (no corrections)").click()
    expect(button(page, "Remove")).to_be_visible()
    page.keyboard.press("Escape")
    run(page)
    expect(page.get_by_text("Scored against the file *gold*<b>.tsv (60 of 60 words)")).to_be_visible()
    expect(chart(page, "Scores", "scores")).to_contain_text("Morfessor (no corrections)")

    page.get_by_role("tab", name="Learning curves").click()
    select(page, "Samples", "1 sample")
    run(page, "Draw the curves")
    expect(chart(page, "Learning curves", "curves").locator(".mark-line.role-mark path")).to_have_count(6)

    page.get_by_role("tab", name="Disagreements").click()
    grid = page.get_by_test_id("stDataFrame")
    word = grid.locator("td[id='glide-cell-1-0']").text_content()
    grid.click(position={"x": 16, "y": 50})
    button(page, "Open 1 ticked word in Review").click()
    expect(desk.current).to_be_visible()
    assert desk.words() == [word]
