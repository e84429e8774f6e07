"""The desk's logic by itself: actions in, edits out, with no page and no server."""

from pathlib import Path

import msgspec
import pytest

from segkit.grammar.inventory import Inventory
from segkit.project.state import State
from segkit.ui import desk
from segkit.ui.desk import cards
from tests.words import suggested

SCRIPT = "\n".join(
    Path(desk.__file__).with_name(name).read_text(encoding="utf-8")
    for name in ("outbox.js", "analysis.js", "state.js")
)
WORDS = Inventory.of(suggested(f"{stem}-de", f"{stem}-LOC") for stem in ("kapi", "tomu", "sela"))
DATA = {
    **{"revision": 1, "undone": 0, "settled": True, "listing": "all", "how": "useful", "screenful": 2},
    **{"gone": [], "more": False, "contexts": {}, "known": [], "upcoming": list(WORDS.results)},
    "cards": [cards.card(State(inventory=WORDS), key) for key in WORDS.results],
}
HARNESS = """(data) => { %s;
  const sent = [];
  const s = new DeskState((edit) => sent.push({ ...edit, token: `${sent.length + 1}` }) && sent.at(-1).token);
  const reply = (fields) => s.onReply(sent.at(-1), { revision: 2, ids: [], offers: [], ...fields });
  const offer = () => reply({ fitting: 1, fix: sent[0].items[0], offers: [{ id: data.upcoming[2] }] });
  const recutBy = (model) => ({ ...data, cards: data.cards.map((card) => ({ ...card, analyses: [model] })) });
  s.update(data, true);
  const value = (() => { %s })();
  const brief = (e) => [e.op, e.status ?? e.items?.[0].status, e.note ?? e.gloss, e.left && "left"];
  return [sent.map((edit) => brief(edit).filter(Boolean).join(" ")), value];
}"""
WHOLE = '[[[[0, 6]], "stem"]]'


@pytest.fixture(scope="module")
def run(browser):
    page = browser.new_page()
    yield lambda steps: tuple(page.evaluate(HARNESS % (SCRIPT, steps), msgspec.to_builtins(DATA)))
    page.close()


@pytest.mark.parametrize(
    "action",
    [
        "open('type')",
        "open('gloss')",
        "open('morphs')",
        "toggleAt(2)",
        "takeAlternative(0)",
        "moveTo(1)",
        "flag()",
        "approve()",
        "reset()",
        "approveView()",
        "step(false)",
        "update({ ...data, listing: 'other' })",
    ],
)
def test_a_note_is_saved_whatever_is_done_next(run, action):
    sent, _ = run(f"s.open('note'); s.writeNote('ask'); s.{action}")
    assert sent[0] == "note ask"


@pytest.mark.parametrize(
    "action",
    ["open('note')", "open('gloss')", "open('morphs')", "toggleAt(2)", "takeAlternative(0)", "step(false)"],
)
def test_a_typed_analysis_waits_while_the_word_is_in_hand_and_is_saved_on_leaving(run, action):
    steps = f"s.open('type'); s.type({{ gloss: 'door-INE' }}); s.{action};"
    steps += "const kept = [sent.length, s.fields.gloss];"
    assert run(steps + "s.moveTo(1); return kept") == (["typed approved door-INE left"], [0, "door-INE"])


def test_flagging_a_typed_analysis_flags_it(run):
    assert run("s.open('type'); s.type({ gloss: 'door-INE' }); s.flag()")[0] == [
        "typed flagged door-INE left"
    ]


def test_escape_drops_only_what_was_typed_in_that_form(run):
    steps = "s.toggleAt(2); s.open('type'); s.type({ form: 'x' }); s.cancel();"
    steps += "s.open('note'); s.writeNote('no'); s.cancel();"
    assert run(steps + "return cutsOf(s.morphs)") == ([], [2, 4])


def test_refused_text_stays_in_its_form(run):
    steps = "s.open('type'); s.type({ form: 'x' }); s.approve(); s.approve(); reply({ error: 'No.' });"
    assert run(steps + "return [s.mode.problem, s.fields.form, s.index]") == (
        ["typed kapi-LOC"],
        ["No.", "x", 0],
    )


def test_text_that_is_refused_after_the_user_moved_on_is_sent_again_to_be_kept(run):
    sent, _ = run("s.open('type'); s.type({ form: 'x' }); s.approve(); s.moveTo(1); reply({ error: 'No.' })")
    assert sent == ["typed kapi-LOC", "typed kapi-LOC left"]


@pytest.mark.parametrize(
    ("then", "left"),
    [("", 1), ("s.update({ ...data, undone: 3 })", 0), ("s.step(true)", 0), ("s.moveTo(0); s.reset()", 0)],
)
def test_an_offer_lasts_as_long_as_its_fix(run, then, left):
    assert run(f"s.toggleAt(2); s.approve(); offer(); {then}; return s.offers.length")[1] == left


def test_an_analysis_that_differs_only_by_an_underlying_form_is_no_alternative(run):
    assert (
        run("s.changeMorph(1, { underlying: 'DA' }); s.decide('approved'); return s.alternatives.length")[1]
        == 0
    )


@pytest.mark.parametrize(
    ("first", "attending", "cuts"), [("", "true", [4]), ("", "false", []), ("s.reset()", "true", [])]
)
def test_the_word_in_hand_keeps_the_suggestion_that_the_user_sees(run, first, attending, cuts):
    assert run(f"{first}; s.update(recutBy({WHOLE}), {attending}); return cutsOf(s.morphs)")[1] == cuts


def test_a_move_past_the_proposed_words_is_made_when_more_arrive(run):
    steps = """s.update({ ...data, upcoming: [], more: true }); s.moveTo(2); const stuck = [s.edge, s.index];
        s.update(data); const moved = s.index; s.moveTo(3); return [...stuck, moved, s.edge]"""
    assert run(steps)[1] == ["waiting", 1, 2, "ended"]
