"""The aligner on invented languages, one phenomenon at a time."""

import random
from statistics import fmean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from segkit.core.affixes import Affix
from segkit.core.analysis import Analysis, Kind
from segkit.core.entries import Decision, Entry, Status
from segkit.core.errors import Cancelled, SegkitError
from segkit.core.letters import nfc
from segkit.core.progress import Monitor
from segkit.grammar.knowledge import FeatureChoices, Knowledge
from segkit.models import create
from tests.models.languages import CASE, NUMBER, accuracy, cells, nouns, read, stems, verdicts, word
from tests.words import approval

PERSON = {"1;SG": "mi", "2;SG": "wo", "3;SG": "", "1;PL": "tas", "2;PL": "ruk", "3;PL": "fe"}
TENSE = {"PRS": "", "PST": "dil", "FUT": "co"}


def fit(language, **knowledge):
    return create("aligner", effort=0.3).fit(language, Knowledge(**knowledge))


def verbs(build):
    return dict(
        word(build(s, *morphs), ["V", *tags], s) for s in stems() for tags, morphs in cells(TENSE, PERSON)
    )


@pytest.fixture(scope="module")
def regular():
    return fit(nouns())


def test_suffixes_are_cut_and_glossed(regular):
    assert accuracy(regular, nouns()) == 1
    assert read(regular, "nupolartun", "N;ABL;PL", "dog") == ("nupo-lar-tun", "dog-PL-ABL")


def test_unmarked_values_are_found_and_get_no_morph(regular):
    assert {tags for tags, verdict in verdicts(regular).items() if verdict != "marked"} == {
        ("N", "SG"),
        ("N", "NOM"),
    }
    assert read(regular, "nupo", "N;NOM;SG") == ("nupo", "")
    plural = next(f for f in regular.evidence().tags if f.tags == ("PL",))
    assert (plural.words, plural.agreeing) == (64, 64)
    assert plural.examples and all("-lar" in example for example in plural.examples)


def test_features_that_name_only_affixes_are_left_as_they_are():
    language = dict(
        word([s, *m], tags, s)
        for s in stems()
        for tags, m in cells({"": "", "PL": "lar"}, {"": "", "LOC": "de"})
    )
    assert verdicts(fit(language)) == {("", "PL"): "marked", ("", "LOC"): "marked"}


def test_prefixes_and_fused_person_and_number():
    language = verbs(lambda stem, tense, person: [person, tense, stem])
    model = fit(language)
    assert accuracy(model, language) == 1
    assert read(model, "tasdilnupo", "V;PST;1PL", "go") == ("tas-dil-nupo", "1PL-PST-go")
    assert verdicts(model)["V", "1", "PL"] == "fused"


def test_a_letter_that_one_affix_always_brings_is_its_own():
    rows = cells(
        {"1SG": "ni", "2SG": "u", "1PL": "tu"}, {"PFV": "", "PROG": "kuwa "}, {"PST": "li", "FUT": "ta"}
    )
    language = dict(word([*morphs, s], ["V", *tags], s) for tags, morphs in rows for s in stems())
    assert accuracy(fit(language), language) == 1


def test_an_affix_that_never_touches_an_edge():
    language = nouns(number={"SG": "", "PL": "i"}, case={"IN": "ssa", "ON": "lla", "FROM": "sta", "AS": "na"})
    assert read(fit(language), "autoissa", "N;PL;IN", "auto") == ("auto-i-ssa", "auto-PL-IN")


def test_one_fused_cell_among_regular_ones():
    language = nouns() | dict(word([s, "omy"], ["N", "INS", "PL"], s) for s in stems())
    language |= dict(word([s, "cu"], ["N", "INS", "SG"], s) for s in stems())
    model = fit(language)
    assert accuracy(model, language) == 1
    assert read(model, "nupomy", "N;INS;PL", "nup")[1] == "nup-INS.PL"


def test_fused_endings_of_several_declensions_are_not_surely_divided():
    declensions = [
        "a ae ae am ā ae ārum īs ās īs",
        "us ī ō um ō ī ōrum īs ōs īs",
        "or is ī em e ēs um ibus ēs ibus",
    ]
    cases = [(number, case) for number in ("SG", "PL") for case in ("NOM", "GEN", "DAT", "ACC", "ABL")]
    language = dict(
        word([stem + "tlkdn"[n % 5], ending], ["N", *tags], f"thing {n}")
        for n, stem in enumerate(stems(30))
        for tags, ending in zip(cases, declensions[n % 3].split(), strict=True)
    )
    # The stem may keep its declension's vowel, as a Latinist's does.
    sure = [found.analysis for found in fit(language).segment(language) if found.confidence > 0.9]
    assert len(sure) > len(language) / 4 and all(len(analysis.morphs) <= 2 for analysis in sure)


def test_a_circumfix_is_one_morph_with_two_spans():
    forms = {"": ("", ""), "NMLZ": ("ke", "an"), "PASS": ("di", ""), "CAUS": ("", "wi")}
    language = dict(word([a, s, b], [tag], s) for s in stems() for tag, (a, b) in forms.items())
    found = fit(language).segment([Entry("keabadian", "abadi", ("NMLZ",))])[0].analysis
    assert [(found.form(m), m.kind, m.gloss) for m in found.morphs] == [
        ("ke…an", Kind.CIRCUMFIX, "NMLZ"),
        ("abadi", Kind.STEM, "abadi"),
    ]


def test_a_feature_that_is_marked_twice_has_both_marks():
    language = dict(
        word([s, number, case, "mu" * bool(number)], ["N", *tags], s)
        for s in stems(30)
        for tags, (number, case) in cells(NUMBER, CASE)
        if case or not number
    )
    model = fit(language)
    assert accuracy(model, language) == 1
    assert read(model, "nupolardemu", "N;PL;LOC", "dog") == ("nupo-lar-de-mu", "dog-PL-LOC-PL")


def test_a_theme_vowel_is_a_morph_without_a_gloss():
    roots = [stem + "tlrd"[n % 4] for n, stem in enumerate(stems())]
    persons = {"1SG": "m", "2SG": "s", "1PL": "vuk", "2PL": "dil", "3PL": "n"}
    language = dict(
        word([s, "aei"[n % 3], m], ["V", tag], s) for n, s in enumerate(roots) for tag, m in persons.items()
    )
    model = fit(language)
    assert accuracy(model, language) == 1
    assert read(model, "kantavuk", "V;1PL", "kant") == ("kant-a-vuk", "kant-?-1PL")


def test_word_classes_keep_their_own_affixes_and_order():
    verb_rows = cells({"SG": "", "PL": "wu"}, TENSE)
    language = nouns() | dict(
        word([n, s, t], ["V", *tags], s) for tags, (n, t) in verb_rows for s in stems(seed=1)
    )
    model = fit(language)
    assert read(model, "wunupolar", "V;PL;PRS")[0] == "wu-nupolar"
    assert read(model, "wunupolar", "N;PL;NOM")[0] == "wunupo-lar"


@pytest.mark.parametrize("spelled", [True, False], ids=["spelled lemmas", "glosses for lemmas"])
def test_stem_variants_and_harmony(spelled):
    language = {}
    for n, root in enumerate(stems(40)):
        root = root.rstrip("mpzg") + "ptkslrm"[n % 7]
        vowel = "i" if [letter for letter in root if letter in "aeiou"][-1] in "ei" else "u"
        for tag, suffix in {"NOM": "", "ACC": vowel, "GEN": vowel + "n", "LOC": "ta"}.items():
            stem = root[:-1] + "b" if root[-1] == "p" and suffix[:1] == vowel else root
            language |= [word([stem, suffix], ["N", tag], root if spelled else f"thing {n}")]
    assert accuracy(fit(language), language) == 1


def test_a_letter_that_precedes_every_affix_belongs_to_the_stem():
    cases = {"GEN": "n", "IN": "ssa", "ON": "lla", "FROM": "sta", "AS": "na", "TO": "ksi"}
    roots = [stem.rstrip("mpzg") for stem in stems(40)]
    language = dict(word([s], ["N", "NOM"], s) for s in roots)
    language |= [
        word([s + "e" * (n % 4 == 0), m], ["N", tag], s)
        for n, s in enumerate(roots)
        for tag, m in cases.items()
    ]
    assert accuracy(fit(language), language) == 1


def test_a_vowel_that_parts_consonants_belongs_to_the_affix():
    owners = {"PSS1S": "m", "PSS2S": "n", "PSS1P": "miz", "PSS2P": "niz", "PSS3P": "sk"}
    language = dict(
        word([s, m], ["N", tag], s) for s in stems(30) for tag, m in {"": "", "LOC": "da"}.items()
    )
    for stem in stems(30):
        echo = "" if stem[-1] in "aeiou" else "i" if stem[-2] in "ei" else "u"
        language |= [word([stem, echo + m], ["N", tag], stem) for tag, m in owners.items()]
    assert accuracy(fit(language), language) == 1


def test_a_glide_belongs_to_the_affix_that_it_leads_into():
    case = {"NOM": "", "ACC": "i", "DAT": "a", "LOC": "de", "ABL": "tun"}
    language = {}
    for stem in stems(40):
        for tags, (number, ending) in cells({"SG": "", "PL": "lar", "DU": "ko"}, case):
            glide = "y" * ((stem + number)[-1] in "aeiou" and len(ending) == 1)
            language |= [word([stem, number, glide + ending], ["N", *tags], stem)]
    model = fit(language)
    assert accuracy(model, language) == 1
    assert verdicts(model)["N", "SG"] == "unmarked"


def test_a_stems_own_ending_is_not_taken_for_the_singular():
    cases = {"GEN": "n", "IN": "ssa", "ON": "lla", "FROM": "sta", "AS": "na", "TO": "ksi"}
    language = {}
    for n, root in enumerate(stems(90)):
        lemma, one, many = (root + "nen", root + "se", root + "s") if n % 3 else (root + "o",) * 3
        forms = [word([one, m], ["N", "SG", tag], lemma) for tag, m in cases.items()]
        forms += [word([many, "i", m], ["N", "PL", tag], lemma) for tag, m in cases.items()]
        language |= random.Random(n).sample(forms, 4)
    assert accuracy(create("aligner").fit(language), language) == 1


def test_a_marked_value_keeps_its_morph_though_it_is_the_shortest():
    language = dict(
        word([s, *m], ["V", *tags], s)
        for s in stems()
        for tags, m in cells(
            {"PRS": "ir", "PST": "dul", "FUT": "ecek"}, {"1SG": "em", "2SG": "sin", "1PL": "uz"}
        )
    )
    assert accuracy(fit(language), language) == 1


def test_multiword_forms():
    question = {"DECL": "", "Q": " mu"}
    language = dict(
        word([f"el {s}", *m], ["V", *tags], f"el {s}") for s in stems() for tags, m in cells(TENSE, question)
    )
    assert accuracy(fit(language), language) == 1


def test_long_bundles_of_sparse_words():
    rng = random.Random(0)
    slots = ["ba", "dom", "ri", "cu", "fel", "wa", "jo", "lin", "ye", "xu"]
    language = {}
    for stem in stems(150):
        chosen = [n for n in range(len(slots)) if rng.random() < 0.5]
        language |= [word([stem, *(slots[n] for n in chosen)], [f"F{n}" for n in chosen], stem)]
    model = fit(language)
    assert accuracy(model, language) > 0.95
    assert read(model, "nupo" + "".join(slots), ";".join(f"F{n}" for n in range(10)))[0] == "-".join(
        ["nupo", *slots]
    )


def test_it_needs_no_lemma_and_no_minimal_pair():
    rng = random.Random(0)
    language = dict(
        word([s, *m], ["N", *tags]) for s in stems(150) for tags, m in [rng.choice(list(cells(NUMBER, CASE)))]
    )
    assert accuracy(fit(language), language) > 0.95


def test_an_unknown_feature_gets_a_morph_and_a_low_confidence(regular):
    stem = stems()[0]
    known, unknown = regular.segment([Entry("nupode", "", ("N", "LOC")), Entry("nupowy", "", ("N", "VOC"))])
    assert unknown.confidence < 0.8 < 0.9 < known.confidence
    assert 1 <= len(unknown.alternatives) <= 4
    assert read(regular, f"{stem}larwy", "N;PL;VOC", stem) == (f"{stem}-lar-wy", f"{stem}-PL-VOC")


def test_a_word_whose_features_are_unknown(regular):
    assert read(regular, "nupolartun", None) == ("nupo-lar-tun", "?-PL-ABL")
    assert read(regular, "nupo", None)[0] == "nupo"


def test_a_word_without_a_class_is_read_as_one_of_the_class_that_has_its_tags(regular):
    assert read(regular, "nupode", "SG;LOC") == ("nupo-de", "?-LOC")


def test_case_is_ignored_and_kept(regular):
    assert read(regular, "NUPOLARDE", "N;PL;LOC")[0] == "NUPO-LAR-DE"


def test_a_suggestion_does_not_depend_on_its_batch_or_on_earlier_calls(regular):
    entries = [*nouns(), Entry("nupowy", "", ("N", "VOC"))]
    assert regular.segment(entries)[::16] == [regular.segment([entry])[0] for entry in entries[::16]]


ROOTS = ["ptkbdgmnszfvhlrwjc"[n % 18] + stem[1:] for n, stem in enumerate(stems(60))]


@pytest.mark.parametrize(
    ("inflect", "change"),
    [
        (lambda root: nfc(root[:2] + "\u0301" + root[2:]), "tone or accent (◌ → ◌\u0301)"),
        (lambda root: root[0] + {"a": "e", "o": "e"}.get(root[1], "a") + root[2:], "a stem change ("),
    ],
    ids=["tone", "ablaut"],
)
def test_a_change_in_the_stem_is_reported_with_its_pattern_and_gets_no_affix(inflect, change):
    entries = [Entry(form, s, ("V", tag)) for s in ROOTS for tag, form in (("NFIN", s), ("PST", inflect(s)))]
    model = fit(entries)
    past = next(finding for finding in model.evidence().tags if finding.tags == ("PST",))
    assert past.verdict == "inconsistent" and past.change.startswith(change)
    assert all(len(found.analysis.morphs) == 1 for found in model.segment(entries))


def test_a_feature_with_neither_affix_nor_pattern_is_doubted(regular):
    past = [Entry(form, root, ("V", "PST")) for root, form in zip(ROOTS, stems(60, seed=7), strict=True)]
    model = fit([*(Entry(root, root, ("V", "NFIN")) for root in ROOTS), *past])
    assert verdicts(model)["V", "PST"] == "inconsistent"
    assert fmean(found.confidence for found in model.segment(past)) < 0.5
    assert fmean(found.confidence for found in regular.segment(nouns())) > 0.9


def test_many_class_prefixes_are_not_taken_for_inconsistency():
    markers = ["a", "e", "o", "bu", "ki", "li", "ma", "tu", "wo", "ri"]
    language = dict(word([s], ["N", "INDF"], s) for s in stems(60))
    language |= [word([markers[n % 10], s], ["N", "DEF"], s) for n, s in enumerate(stems(60))]
    assert verdicts(fit(language))["N", "DEF"] == "marked"


@pytest.mark.parametrize(
    "entries",
    [
        [Entry("a", "", ("X", "Y", "Z"))],
        [Entry("abcdefghij" * 20, "x", tuple(f"F{n}" for n in range(30))), Entry("ab", "x", ())],
        [Entry("".join(map(chr, range(0x4E00 + n, 0x4EC8 + n))), "", ("PL",)) for n in range(0, 900, 300)],
        [Entry("a\0b", "-", (".".join(f"F{n}" for n in range(60)),)), Entry("ev")],
    ],
    ids=["one letter", "at the limits", "a large alphabet", "odd input"],
)
def test_extreme_entries_give_a_result(entries):
    assert [s.analysis.word for s in fit(entries).segment(entries)] == [entry.word for entry in entries]


def test_notes_mistaken_for_features_get_a_plain_message():
    with pytest.raises(SegkitError, match="different feature tags"):
        fit([Entry(f"w{n}", "", (f"note {n}",)) for n in range(6000)])


def test_a_large_file_is_learned_from_a_sample_that_has_every_tag():
    rare = dict(word([s, "wy"], ["N", "SG", "VOC"], s) for s in stems(5))
    language = nouns(stems(400)) | rare
    model = create("aligner", effort=0.1).fit(language)
    assert accuracy(model, language) == 1
    assert next(f.words for f in model.evidence().tags if f.tags == ("PL",)) == 1600


class TestRulings:
    def test_a_tag_ruled_unmarked_has_no_morph(self):
        model = fit(nouns(), features=FeatureChoices(unmarked=(("N", "PL", True),)))
        assert verdicts(model)["N", "PL"] == "unmarked"
        assert not any(m.gloss == "PL" for s in model.segment(nouns()) for m in s.analysis.morphs)

    def test_a_tag_ruled_marked_has_a_morph(self):
        language = nouns(
            [s + "tlrd"[n % 4] for n, s in enumerate(stems())],
            number={"SG": "o", "PL": "olar"},
            lemma=lambda s: s + "o",
        )
        for unmarked, form in {True: "nuto-de", False: "nut-o-de"}.items():
            model = fit(language, features=FeatureChoices(unmarked=(("N", "SG", unmarked),)))
            assert read(model, "nutode", "N;SG;LOC", "nuto")[0] == form

    def test_tags_ruled_fused_are_one_morph(self):
        model = fit(nouns(), features=FeatureChoices(fused=(("N", ("PL", "GEN"), True),)))
        assert read(model, "nupolarks", "N;PL;GEN") == ("nupo-larks", "?-GEN.PL")

    def test_tags_ruled_separate_are_not_fused(self):
        language = verbs(lambda stem, tense, person: [stem, tense, person])
        assert ("V", "1", "PL") not in verdicts(
            fit(language, features=FeatureChoices(fused=(("V", ("1", "PL"), False),)))
        )

    def test_merged_tags_are_one(self):
        model = fit(nouns(), features=FeatureChoices(merged=(("plur", "PL"),)))
        assert read(model, "nupolar", "N;plur;NOM") == ("nupo-lar", "?-PL")

    def test_a_known_affix_settles_a_cut_that_the_words_leave_open(self):
        language = dict(word([s + "a", "mos"], ["1PL"]) for s in stems())
        for form in ("mos", "amos"):
            model = fit(language, affixes=(Affix(form, Kind.SUFFIX, "1PL"),))
            assert {s.analysis.pieces[-1] for s in model.segment(language)} == {form}

    def test_a_known_affix_is_not_dropped_for_a_thriftier_cut(self):
        rows = cells({"DECL": "", "Q": "mu"}, {"PRS": "", "PST": "di", "FUT": "sok", "INFR": "lar"})
        language = dict(
            word([s, force, "y" * bool(force and tense) + tense], ["V", *tags], s)
            for tags, (force, tense) in rows
            for s in stems()
        )
        assert accuracy(fit(language), language) == 1
        model = fit(language, affixes=(Affix("muy", Kind.SUFFIX, "Q"),))
        assert read(model, "nupomuydi", "V;Q;PST")[0] == "nupo-muy-di"

    def test_a_known_clitic_is_cut_though_no_feature_names_it(self):
        asked = [replace(entry, word=entry.word + "mu") for entry in list(nouns())[::7]]
        model = fit([*nouns(), *asked], affixes=(Affix("mu", Kind.CLITIC, "Q"),))
        assert read(model, "nupolardemu", "N;PL;LOC") == ("nupo-lar-de=mu", "?-PL-LOC=Q")


class TestApprovals:
    @staticmethod
    def approving(entries, form, gloss=""):
        decision = approval(form, gloss)
        return [replace(e, decision=decision) if e.word == decision.analyses[0].word else e for e in entries]

    @pytest.mark.parametrize("warm", [True, False], ids=["relearn", "fit"])
    @pytest.mark.parametrize("ending", ["a-mos", "-amos", "-a-mos"])
    def test_one_correction_moves_similar_words(self, ending, warm):
        roots = [stem + "t" for stem in stems()]
        entries = [Entry(root + "amos", "", ("X",)) for root in roots]
        corrected = self.approving(entries, roots[0] + ending)
        model = fit(entries).relearn(corrected) if warm else fit(corrected)
        assert ["-".join(s.analysis.pieces) for s in model.segment(entries)] == [r + ending for r in roots]

    def test_the_users_gloss_and_clitic_carry_over(self):
        stem = stems()[0]
        model = fit(self.approving(nouns(), f"{stem}-lar=de", "house-many=at"))
        assert read(model, "nupolarde", "N;PL;LOC", "dog") == ("nupo-lar=de", "dog-many=at")

    def test_a_gloss_does_not_carry_over_to_a_word_that_it_would_be_wrong_for(self):
        model = fit(self.approving(nouns(), f"{stems()[0]}-de", "house-LOC.SG"))
        assert read(model, "nupode", "N;SG;LOC")[1] == "?-LOC.SG"
        assert read(model, "nupolarde", "N;PL;LOC")[1] == "?-PL-LOC"

    def test_withdrawing_an_approval_withdraws_its_gloss(self):
        model = fit(self.approving(nouns(), f"{stems()[0]}-lar", "house-many"))
        assert read(model.relearn(nouns()), "nupolar", "N;PL;NOM")[1] == "?-PL"

    def test_a_cancelled_relearning_is_made_up_for_by_the_next(self):
        def stop(done, message):
            if done:
                raise Cancelled

        model, corrected = fit(nouns()), self.approving(nouns(), f"{stems()[0]}-lar", "house-many")
        with pytest.raises(Cancelled):
            model.relearn(corrected, Monitor(stop))
        assert accuracy(model, nouns()) == 1
        assert read(model.relearn(corrected), "nupolar", "N;PL;NOM")[1] == "?-many"


@st.composite
def odd_entries(draw):
    form = draw(st.text("abiÍ -", min_size=1, max_size=18))
    tags = draw(
        st.none() | st.lists(st.sampled_from(["N", "V", "PL", "SG", "1", "X"]), max_size=4).map(tuple)
    )
    entry = Entry(form, draw(st.sampled_from(["", "ab", "house"])), tags)
    if draw(st.booleans()):
        return entry
    cuts = draw(st.sets(st.integers(1, len(form)), max_size=5)) - {len(form)}
    glosses = [draw(st.sampled_from(["", "PL", "1SG", "house", "mine"])) for _ in range(len(cuts) + 1)]
    approved = Analysis.from_cuts(form, cuts, draw(st.integers(0, len(cuts))), glosses)
    return replace(entry, decision=Decision(Status.APPROVED, (approved,)))


@settings(max_examples=40)
@given(st.lists(odd_entries(), max_size=12))
def test_any_entries_and_approvals_give_one_stem_and_a_confidence(entries):
    entries = [Entry("abi", "ab", ("N", "PL")), *entries]
    model = fit([replace(entry, decision=None) for entry in entries])
    for found in (*model.relearn(entries).segment(entries), *fit(entries).segment(entries)):
        assert [morph.kind for morph in found.analysis.morphs].count(Kind.STEM) == 1
        assert 0 <= found.confidence <= 1
