"""A newer version of the user's own file."""

import zlib

import pytest

from segkit import formats
from segkit.core.entries import Decision, Status
from segkit.project import contents, copies, library, merging
from segkit.project.edits import Note, apply
from tests.formats.files import read
from tests.project.steps import bring, correct, decided, effects, key, project, reading, reopened, result

NOUNS = """lemma,word,features,meaning,speaker
kapi,kapide,N;LOC,door,Ana
kapi,kapilar,N;PL,door,Ana
tomu,tomude,N;LOC,book,Ana
tomu,tomular,N;PL,book,Ben
sela,selade,N;LOC,rope,Ben
sela,selalar,N;PL,rope,Ben
"""
WIDE = """citation,English,abs.pl,obl.sg
kapira,door,kapiral,kapiral
tomura,book,tomural,tomurdi
selara,rope,selaral,selardi
"""
ANALYSED = "word,meaning,segmentation,status\nevler,houses,ev-ler,\neller,hands,el-ler,\n"


def test_the_preview_lists_each_change_and_the_import_is_one_step():
    workspace = project(NOUNS)
    correct(workspace, "sela-de")
    before = workspace.state.results
    newer = NOUNS.replace("tomude,N;LOC,book,Ana", "tomude,N;LOC,books,Eve").replace(
        "sela,selade,N;LOC,rope,Ben\n", ""
    )
    merge = bring(workspace, newer.replace("kapi,kapilar,N;PL,door", "wesu,wesular,N;PL,dog"))
    assert effects(merge) == [
        ("changed", "tomude"),
        ("kept", "selade"),
        ("gone", "kapilar"),
        ("new", "wesular"),
    ]
    assert merge.changes[0].detail == "meaning: book → books; speaker: Ana → Eve"
    assert decided(reopened(workspace)) == {"selade": "sela-de approved"}
    workspace.step(undo=True)
    assert list(workspace.state.results.items()) == list(before.items())
    assert not bring(workspace, NOUNS).changes


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("kapi,", "kappi,"),
        ("kapide,N;LOC", "kapide,N;INE"),
        ("N;LOC", "n;loc"),
        ("kapi,kapide,N;LOC", "kap,kapide,N;INE;SG"),
    ],
)
def test_a_correction_and_its_note_follow_an_edited_row(old, new):
    workspace = project(NOUNS.replace("kapide,N;LOC,door,Ana", "kapide,N;LOC,door,tape 4"))
    correct(workspace, "kap-ide", note="ask")
    merge = bring(
        workspace, NOUNS.replace("kapide,N;LOC,door,Ana", "kapide,N;LOC,door,tape 4").replace(old, new)
    )
    assert (decided(workspace), len(workspace.state.results)) == ({"kapide": "kap-ide approved ask"}, 6)
    assert {effect for effect, _ in effects(merge)} == {"changed"} and not merge.questions


@pytest.mark.parametrize("heading", ["ABS.PL,obl.sg", "nom.pl,gen.sg"])
def test_corrections_follow_changed_headings_even_for_forms_that_are_alike(heading):
    workspace = project(WIDE)
    first, second = (k for k, r in workspace.state.results.items() if r.entry.word == "kapiral")
    workspace.decide(
        {first: Decision(Status.FLAGGED, note="one"), second: Decision(Status.FLAGGED, note="two")}, "Flag"
    )
    bring(workspace, WIDE.replace("abs.pl,obl.sg", heading))
    found = [(r.entry.features[0], r.note) for r in workspace.state.results.values() if r.note]
    assert (found, len(workspace.state.results)) == (
        list(zip(heading.split(","), ["one", "two"], strict=True)),
        9,
    )


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("qapide", "qapi-de approved"),
        ("kappide", "kappi-de approved"),
        ("kapiyde", "kapi-yde flagged Approved as kapi-de before it was respelled."),
    ],
)
def test_a_respelled_word_keeps_its_cuts_and_is_flagged_if_one_is_in_doubt(word, expected):
    workspace = project(NOUNS)
    correct(workspace, "kapi-de")
    bring(workspace, NOUNS.replace("kapide", word))
    assert decided(workspace) == {word: expected}


@pytest.mark.parametrize(("answer", "expected"), [(None, "kapidde"), (True, "kapide")])
def test_a_match_that_is_in_doubt_is_a_question(answer, expected):
    words = "word\nkapidde\ntomude\nselade\nwesude\n"
    workspace = project(words)
    correct(workspace, "ka-pidde")
    merge = bring(workspace, words.replace("kapidde", "kapide"), answers=answer)
    assert merge.questions[0].text == "Is kapide the word that was kapidde?"
    assert list(decided(workspace)) == [expected]


def test_a_homonym_does_not_inherit_a_correction():
    workspace = project(NOUNS)
    correct(workspace, "kapi-de")
    merge = bring(workspace, NOUNS.replace("kapi,kapide,N;LOC,door", "kap,kapide,V;PST,grab"))
    assert [
        (r.entry.lemma, r.status) for r in workspace.state.results.values() if r.entry.word == "kapide"
    ] == [
        ("kap", Status.SUGGESTED),
        ("kapi", Status.APPROVED),
    ]
    assert merge.questions[0].key.startswith("same")


def test_mending_a_typo_that_makes_a_row_a_repeat_moves_the_correction():
    workspace = project(NOUNS + "kpi,kapide,N;LOC,door,Ana\n")
    workspace.decide({list(workspace.state.results)[-1]: Decision(Status.FLAGGED, note="ask")}, "Flag")
    bring(workspace, NOUNS + "kapi,kapide,N;LOC,door,Ana\n")
    assert (decided(workspace), len(workspace.state.results)) == ({"kapide": "kapide flagged ask"}, 6)


def test_an_edit_that_waited_in_the_browser_finds_its_renamed_word():
    workspace = project(NOUNS)
    old = key(workspace, "kapide")
    bring(workspace, NOUNS.replace("kapi,", "kappi,"))
    assert not apply(workspace, Note("n", old, "ask")).error
    assert result(workspace, "kapide").note == "ask"


@pytest.mark.parametrize(
    ("row", "detail"),
    [
        ("evler,houses,,", "analysis: ev-ler (approved) → not decided"),
        ("evler,houses,ev-ler,draft", "analysis: ev-ler (approved) → not decided"),
        ("evler,,ev-ler,", "meaning: houses → empty"),
    ],
)
@pytest.mark.parametrize("noted", [False, True])
def test_emptying_a_cell_is_a_change(row, detail, noted):
    workspace = project(ANALYSED)
    if noted:
        apply(workspace, Note("n", key(workspace, "evler"), "odd"))
    (change,) = bring(workspace, ANALYSED.replace("evler,houses,ev-ler,", row)).changes
    assert change.detail.startswith(detail)
    found = result(workspace, "evler")
    assert (found.status is Status.APPROVED, found.entry.meaning) == (
        ("meaning" in detail),
        row.split(",")[1],
    )
    assert ("odd" in found.note) == noted


@pytest.mark.parametrize(
    ("answer", "expected"), [(None, "e-vler approved"), (True, "evl-er approved Before the import: e-vler.")]
)
def test_a_word_changed_here_and_in_the_file_is_a_conflict(answer, expected):
    workspace = project(ANALYSED)
    correct(workspace, "e-vler")
    merge = bring(workspace, ANALYSED.replace("ev-ler", "evl-er"), answers=answer)
    assert (effects(merge), decided(workspace)["evler"]) == ([("conflict", "evler")], expected)


def test_a_note_alone_does_not_block_the_files_analysis():
    workspace = project(ANALYSED.replace("ev-ler", ""))
    apply(workspace, Note("n", key(workspace, "evler"), "odd"))
    bring(workspace, ANALYSED)
    assert decided(workspace)["evler"] == "ev-ler approved odd"


def test_a_second_file_adds_its_words_counts_and_meanings():
    workspace = project(ANALYSED)
    other = read("word,meaning\nevler,homes\natlar,\nitler,\n", "other.csv")
    assert workspace.target(other) is None
    workspace.add(other)
    assert [(e.word, e.meanings, e.count, e.status) for e in workspace.state.entries[::2]] == [
        ("evler", ("houses", "homes"), 2, Status.APPROVED),
        ("atlar", (), 1, Status.SUGGESTED),
    ]


def test_known_affixes_come_and_go_with_their_file():
    workspace = project("###SUFFIXES###\nler\nde\n", "lk.txt")
    workspace.add(read("###SUFFIXES###\nlar\nde\n", "lk.txt"), workspace.state.files[0].key)
    assert [affix.form for affix in workspace.state.knowledge.affixes] == ["de", "lar"]
    workspace.remove(workspace.state.files[0])
    assert not workspace.state.knowledge.affixes


def test_a_newer_version_asks_no_answered_question_again():
    sheet = 'English,Kapi,Tomu\ndoor,"kapi, kapu",x1\nbook,MISSING,x2\nrope,sela,x3\n'
    workspace = project(sheet, words="Kapi", variants=",", skip=("MISSING",))
    again = reading(workspace, sheet + "dog,wesu,x4\n", "Book1.csv")
    assert (again.questions, [e.word for e in again.result().entries]) == (
        [],
        ["kapi", "kapu", "sela", "wesu"],
    )
    assert [choice.option for choice in reading(workspace, sheet + "dog,???,x4\n").questions] == ["skip"]


@pytest.mark.parametrize(
    ("forget", "left"), [(False, ["evler", "eller", "kapide"]), (True, ["evler", "eller"])]
)
def test_a_file_is_removed_with_or_without_the_work_on_it(forget, left):
    workspace = project(ANALYSED)
    workspace.add(read(NOUNS, "mistake.csv"))
    correct(workspace, "kapi-de")
    workspace.remove(workspace.state.files[1], {merging.FORGET: forget})
    assert ([entry.word for entry in workspace.state.entries], len(workspace.sources())) == (left, 1)
    workspace.step(undo=True)
    assert (len(workspace.state.results), len(workspace.sources())) == (8, 2)


def test_a_copy_for_a_colleague_holds_nothing_that_was_removed_and_a_backup_does(tmp_path):
    workspace = project(NOUNS)
    workspace.add(read("word\nsecretword\n", "mistake.csv"))
    correct(workspace, "sela-de", note="a private remark")
    correct(workspace, "kapi-de", note="first thought")
    workspace.export(workspace.work(), "csv")
    correct(workspace, "kap-ide")
    workspace.remove(workspace.state.files[1])
    rows = [line.rpartition(",")[0] for line in NOUNS.splitlines() if "selade" not in line]
    bring(workspace, "\n".join(rows).replace("door", "gate"))

    def holds(data):
        (path := tmp_path / "copy.segkit").write_bytes(data)
        found = contents.read(path)
        bodies = [body for _, body in found.documents.values()] + [
            b for own in found.changes.values() for b in own.values()
        ]
        text = data + b"".join(zlib.decompress(body) for body in bodies if body)
        return {word for word in removed if word.encode() in text}

    removed = {"Ana", "speaker", "selade", "secretword", "mistake", "private remark", "first thought", "door"}
    assert holds(copies.backup(workspace)) == removed
    given = copies.for_colleague(workspace)
    assert not holds(given)
    copy = library.upload(given)
    assert (decided(copy), copy.step(undo=True)) == ({"kapide": "kap-ide approved"}, None)
    assert formats.write(copy.work(), "csv") == formats.write(workspace.work(), "csv")


def test_sorting_rows_that_give_one_word_several_meanings_changes_nothing():
    workspace = project("word,meaning\nixob,mill\nixob,belly\nevler,houses\n")
    assert not bring(workspace, "word,meaning\nixob,belly\nevler,houses\nixob,mill\n").changes


def test_a_note_does_not_keep_the_analysis_of_a_removed_file():
    workspace = project(NOUNS)
    workspace.add(read("lemma,word,features,segmentation\nkapi,kapide,N;LOC,k-apide\n", "wrong.csv"))
    apply(workspace, Note("n", key(workspace, "kapide"), "odd"))
    workspace.remove(workspace.state.files[1])
    assert decided(workspace) == {"kapide": "kapide suggested odd"}
