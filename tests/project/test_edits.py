from itertools import count

import pytest

from segkit.core import leipzig
from segkit.core.analysis import Kind
from segkit.core.entries import How, Status
from segkit.project import bulk
from segkit.project.edits import Decide, Item, Note, Step, Typed, apply
from segkit.project.state import Setup
from tests.project.steps import decided, guess, key, project, reopened, result, suggest
from tests.words import STEMS, analysis, approval, tsv

TOKENS = map(str, count())


def approve(workspace, form, gloss="", how=How.USEFUL, token=None):
    chosen = analysis(form, gloss)
    item = Item(key(workspace, chosen.word), Status.APPROVED, (chosen.morphs,))
    return apply(workspace, Decide(token or next(TOKENS), (item,), how))


def allomorph(workspace, form):
    return next(each for each in workspace.state.inventory.by_affix if each.form == form)


def test_an_edit_sent_again_is_saved_once_even_after_its_undo(workspace):
    approve(workspace, "kapi-de", token="a")
    approve(workspace, "tomu-de", token="b")
    for _ in range(2):
        apply(workspace, Step("u", undo=True))
    approve(reopened(workspace), "tomu-de", token="b")
    assert [r.entry.word for r in workspace.sync().results.values() if r.status is Status.APPROVED] == [
        "kapide"
    ]


def test_typing_that_does_not_spell_the_word_is_explained_and_not_saved(workspace):
    reply = apply(workspace, Typed("t", key(workspace, "kapide"), "kapi-da", "", How.USEFUL))
    assert "does not spell" in reply.error
    assert not workspace.store.history(5)


def test_a_word_can_have_a_note_and_a_second_analysis(workspace):
    word = key(workspace, "kapide")
    apply(workspace, Note("n", word, "ask again"))
    assert result(workspace, "kapide").status is Status.SUGGESTED
    apply(workspace, Typed("1", word, "kapi–de", "door-LOC", How.USEFUL))
    apply(workspace, Typed("2", word, "kapi=de", "door=too", How.USEFUL, add=True))
    found = result(workspace, "kapide")
    assert ([leipzig.lines(a)[0] for a in found.analyses], found.note) == (
        ["kapi-de", "kapi=de"],
        "ask again",
    )


def test_a_fix_is_offered_for_similar_words_and_bulk_approval_spares_decided_ones(workspace):
    suggest(workspace)
    reply = approve(workspace, "kapi-t-un", "kapi-X-ABL")
    assert len(reply.offers) == 19
    approve(workspace, "tomut-un")
    items = tuple(Item(offer.id, Status.APPROVED, (offer.morphs,)) for offer in reply.offers)
    apply(workspace, Decide("all", items, How.BULK))
    assert [result(workspace, w).analysis.pieces for w in ("tomutun", "selatun")] == [
        ["tomut", "un"],
        ["sela", "t", "un"],
    ]
    workspace.step(undo=True)
    assert workspace.state.tally[Status.APPROVED] == 2


def test_relearning_and_a_change_of_model_leave_decisions_alone(workspace):
    suggest(workspace)
    workspace.decide({key(workspace, "kapide"): approval("k-apid-e")}, "edit")
    suggest(workspace)
    assert workspace.state.suggestions.changed is not None
    workspace.write({"setup": Setup("morfessor")}, "model")
    suggest(workspace)
    later = reopened(workspace)
    assert not later.suggester.stale
    assert result(later, "kapide").analysis.pieces == ["k", "apid", "e"]


def test_an_allomorph_is_reglossed_everywhere_and_no_guess_becomes_approved(workspace):
    suggest(workspace)
    approve(workspace, "kapi-de", "kapi-LOC")
    for gloss in ("INE", "IN"):
        bulk.regloss(workspace, allomorph(workspace, "de"), gloss)
        suggest(workspace)
    assert {each.gloss for each in workspace.state.inventory.by_affix if each.form == "de"} == {"IN"}
    assert workspace.state.tally[Status.APPROVED] == 1


def test_an_allomorph_is_approved_or_rejected_everywhere(workspace):
    suggest(workspace)
    state, genitive = workspace.state, allomorph(workspace, "ks")
    bulk.approve(
        workspace, {key: state.results[key] for key in state.inventory.words_with(genitive)}, genitive
    )
    assert (workspace.state.tally[Status.APPROVED], workspace.state.knowledge.affixes[0].kind) == (
        20,
        Kind.SUFFIX,
    )
    bulk.reject(workspace, allomorph(workspace, "tun"))
    suggest(workspace)
    assert "tun" not in {each.form for each in workspace.state.inventory.by_affix}


def test_text_that_was_left_and_cannot_be_read_is_kept_in_the_note(workspace):
    edit = Typed("t", key(workspace, "kapide"), "kapi-da", "door-LOC", How.USEFUL, left=True)
    assert "kept in the word's note" in apply(workspace, edit).message
    found = result(workspace, "kapide")
    assert (found.status, found.note) == (Status.SUGGESTED, "Typed: kapi-da door-LOC")


def test_an_offer_is_void_once_its_fix_is_undone(workspace):
    suggest(workspace)
    reply = approve(workspace, "kapi-t-un", "kapi-X-ABL")
    workspace.step(undo=True)
    items = tuple(Item(offer.id, Status.APPROVED, (offer.morphs,)) for offer in reply.offers)
    assert "taken back" in apply(workspace, Decide("all", items, How.BULK, reply.fix)).error
    assert not decided(workspace)


def test_an_offer_has_every_word_that_the_fix_fits():
    workspace = guess(project("word\n" + "".join(f"k{a}{b}lar\n" for a in "abcdefghij" for b in "mnopqrst")))
    reply = approve(workspace, "kam-lar", "x-PL")
    assert reply.fitting == len(reply.offers) == 79


@pytest.mark.parametrize("restart", [False, True])
def test_undoing_a_fix_brings_back_the_suggestions_of_before(workspace, restart):
    suggest(workspace)
    before = workspace.state.suggestions.by_entry
    for stem in ("kapi", "tomu", "sela"):
        approve(workspace, f"{stem}t-un", f"{stem}-ABL")
        suggest(workspace)
    assert workspace.state.suggestions.by_entry != before
    workspace = reopened(workspace) if restart else workspace
    for _ in range(3):
        workspace.step(undo=True)
    suggest(workspace)
    assert workspace.state.suggestions.by_entry == before


@pytest.mark.parametrize("ruling", ["gloss", "reject"])
def test_a_ruling_on_an_affix_stays_in_its_word_class(ruling):
    rows = [
        (stem, stem + suffix, f"{group};{tag}")
        for group, stems in (("N", STEMS[:5]), ("V", STEMS[5:]))
        for stem in stems
        for suffix, tag in (("", "SG"), ("siz", "PL"))
    ]
    workspace = project(tsv(*rows), "a.tsv")
    suggest(workspace)
    of_nouns = next(each for each in workspace.state.inventory.by_affix if each.word_class == "N")
    for _ in range(2 if ruling == "reject" else 0):
        bulk.reject(workspace, of_nouns)
    if ruling == "gloss":
        bulk.regloss(workspace, of_nouns, "COP")
    suggest(workspace)
    found = {
        (a.word_class, a.gloss): len(words)
        for a, words in workspace.state.inventory.by_affix.items()
        if a.form == "siz"
    }
    assert found == {("V", "PL"): 5} | ({("N", "COP"): 5} if ruling == "gloss" else {})
    assert len(workspace.store.history(9)) == 1
