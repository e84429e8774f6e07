"""Small files of every kind, and short ways to look at what comes of them."""

import io

import openpyxl

from segkit import formats
from segkit.core import leipzig
from segkit.core.analysis import Analysis
from segkit.core.entries import Result, Suggestion
from segkit.formats import ReadOptions, Work


def examine(content, name="words.csv", **options):
    data = content.encode() if isinstance(content, str) else content
    return formats.examine(data, name, ReadOptions(**options))


def read(content, name="words.csv", **options):
    return examine(content, name, **options).result()


def asked(content, name="words.csv", **options):
    return [choice.option for choice in examine(content, name, **options).questions]


def words(dataset):
    return [entry.word for entry in dataset.entries]


def triples(dataset):
    return [(entry.lemma, entry.word, ";".join(entry.features or ())) for entry in dataset.entries]


def analyses(dataset):
    """Each decided word's form and gloss lines."""
    decided = [entry for entry in dataset.entries if entry.decision]
    return {
        entry.word: [" ".join(leipzig.lines(a)).strip() for a in entry.decision.analyses] for entry in decided
    }


def workbook(merged=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    return saved(book)


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def guessed(*datasets):
    """Work in which a model has cut off each word's last two letters."""

    def guess(word):
        return (
            Analysis.from_cuts(word, [len(word) - 2], 0, ["x", "PL"])
            if len(word) > 2
            else Analysis.whole(word)
        )

    entries = {entry.id: entry for dataset in datasets for entry in dataset.entries}
    results = [
        Result(entry, Suggestion(guess(entry.word).cut_after_hyphens(), 0.5)) for entry in entries.values()
    ]
    return Work(results, [dataset.source for dataset in datasets])


FLEXTEXT = """<?xml version="1.0" encoding="utf-8"?>
<document version="2"><interlinear-text><item type="title" lang="en">At home</item>
<paragraphs><paragraph><phrases><phrase><item type="segnum" lang="en">1</item><words>
<word><item type="txt" lang="tr">Kitabı</item><morphemes>
  <morph type="stem"><item type="txt" lang="tr">kitap</item><item type="gls" lang="en">book</item></morph>
  <morph type="suffix"><item type="txt" lang="tr">-ı</item><item type="cf" lang="tr">-I</item>
    <item type="gls" lang="en">ACC</item></morph>
</morphemes></word>
<word><item type="txt" lang="tr"><run lang="tr">okudu</run></item><morphemes analysisStatus="guess">
  <morph><item type="txt" lang="tr">oku</item></morph><morph><item type="txt" lang="tr">-du</item></morph>
</morphemes></word>
<word><item type="txt" lang="tr">mu</item></word>
<word><item type="punct" lang="tr">?</item></word>
</words><item type="gls" lang="en">Did she read the book?</item></phrase></phrases></paragraph></paragraphs>
</interlinear-text></document>"""

LIFT = """<?xml version="1.0" encoding="utf-8"?>
<lift version="0.13">
<entry><lexical-unit><form lang="tr"><text>ev</text></form></lexical-unit>
  <sense><grammatical-info value="Noun"/><gloss lang="en"><text>house</text></gloss></sense></entry>
<entry><lexical-unit><form lang="tr"><text>ler</text></form></lexical-unit>
  <trait name="morph-type" value="suffix"/>
  <variant><form lang="tr"><text>-lar</text></form></variant>
  <sense><gloss lang="en"><text>PL</text></gloss></sense></entry>
<entry><lexical-unit><form lang="tr"><text>a-</text></form></lexical-unit></entry>
<entry><lexical-unit><form lang="tr"><text>=a</text></form></lexical-unit></entry>
<entry dateDeleted="2020-01-01"><lexical-unit><form lang="tr"><text>gone</text></form></lexical-unit></entry>
</lift>"""

# The columns line up in UTF-8 bytes, as Toolbox writes them, and the sentence wraps.
TOOLBOX = r"""\_sh v3.0  400  Text

\id Home
\ref 1
\tx gözlerim         evde
\mb göz  -lAr -(I)m  ev    -DA
\ge eye   -PL  -1SG   house -LOC

\tx değil.
\mb değil
\ge NEG
\ft My eyes are
not at home.
"""

SFM = (
    "\\lx ev\n\\ps n\n\\ge house\n\\mb x\n\n\\lx -a\n\\ge DAT\n\n\\lx a-\n\n\\lx =a\n\n"
    "\\lx -oku\n\\ps vt\n\\ge read\n"
)


def _tier(name, kind, parent, *annotations):
    written = "".join(
        f'<ANNOTATION><REF_ANNOTATION ANNOTATION_ID="{own}" ANNOTATION_REF="{above}" '
        + f'PREVIOUS_ANNOTATION="{previous}"' * bool(previous)
        + f"><ANNOTATION_VALUE>{value}</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION>\n"
        for own, above, previous, value in annotations
    )
    return f'<TIER TIER_ID="{name}" LINGUISTIC_TYPE_REF="{kind}" PARENT_REF="{parent}">{written}</TIER>\n'


def _speaker(who, slots, sentence):
    return (
        f'<TIER TIER_ID="a@{who}" LINGUISTIC_TYPE_REF="t1"><ANNOTATION><ALIGNABLE_ANNOTATION '
        f'ANNOTATION_ID="{who}" TIME_SLOT_REF1="{slots[0]}" TIME_SLOT_REF2="{slots[1]}">'
        f"<ANNOTATION_VALUE>{sentence}</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION></TIER>\n"
    )


# The tiers' names tell nothing, the morphs have no hyphens and are out of order, and one has two glosses.
ELAN = (
    '<?xml version="1.0" encoding="UTF-8"?>\n<ANNOTATION_DOCUMENT><TIME_ORDER>'
    + "".join(f'<TIME_SLOT TIME_SLOT_ID="{n}" TIME_VALUE="{n}00"/>' for n in "1234")
    + "</TIME_ORDER>\n"
    + _speaker("B", "34", "Evet.")
    + _speaker("A", "12", "Geldim.")
    + _tier("b@A", "t2", "a@A", ("w1", "A", "", "geldim"))
    + _tier("b@B", "t2", "a@B", ("w2", "B", "", "evet"))
    + _tier("c@A", "t3", "b@A", ("m2", "w1", "m1", "dim"), ("m1", "w1", "", "gel"))
    + _tier("d@A", "t4", "c@A", ("g1", "m1", "", "come"), ("g2", "m2", "", "PST"), ("g3", "m2", "g2", "1SG"))
    + _tier("e@A", "t5", "a@A", ("f1", "A", "", "I came."))
    + "".join(
        f'<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="t{n}" CONSTRAINTS="Symbolic_Subdivision"/>' for n in "234"
    )
    + "</ANNOTATION_DOCUMENT>"
)

FORMS = "lemma,word,features\nev,ev,N;SG\nev,evler,N;PL\nniño,niños,N;PL\n"
LEXEMES = (
    "English,citation,gender,abs.pl,GA\n"
    "house,evim,b,evimler,evimga\neye,gözüm,r,gözümler,\nday,günüm,b,,günümga\n"
)
GRIDS = "kon-,1SG,2SG\nIND,konün,konimi\nIMP,,konnge\n\npi-,1SG,2SG\nIND,pin,pimi\nIMP,pichi,pinge\n"
DIVIDED = "form,gloss\nev-ler-de,house-PL-LOC\nyaz-lar,summer-PL\nyaz-lar,write-3PL\ngel,come\n"
CLDF = "ID,Language_ID,Parameter_ID,Form,Segments\n1,A,we,na+lu,n a + l u\n2,A,I,nan,n a n\n3,B,I,ga,g a\n"
