"""A CLDF Wordlist in a zip archive, with an ExampleTable for any texts. CLDF is read as tables."""

import re
from collections.abc import Mapping, Sequence

import msgspec
from msgspec.structs import replace

from segkit.core.entries import Result, Status
from segkit.core.letters import graphemes
from segkit.formats.examples import of_sentence
from segkit.formats.files import zipped
from segkit.formats.table.spreadsheet import Rows, csv_bytes, flat
from segkit.formats.work import Shown, sentences

_TERMS = "http://cldf.clld.org/v1.0/terms.rdf#"
_PROPERTIES = {
    **{"ID": "id", "Name": "name", "Language_ID": "languageReference", "Parameter_ID": "parameterReference"},
    **{
        "Form": "form",
        "Segments": "segments",
        "Primary_Text": "primaryText",
        "Analyzed_Word": "analyzedWord",
    },
    **{"Gloss": "gloss", "Translated_Text": "translatedText"},
}
_SEPARATORS = {"Segments": " ", "Analyzed_Word": "\t", "Gloss": "\t"}
_COMPONENTS = {"forms": "Form", "languages": "Language", "parameters": "Parameter", "examples": "Example"}


def write(shown: Shown) -> bytes:
    found = tables(shown)
    files = {f"{name}.csv": csv_bytes(table) for name, table in found.items()}
    return zipped({"Wordlist-metadata.json": _metadata(shown.work.name, found), **files})


def tables(shown: Shown) -> dict[str, Rows]:
    language = re.sub("[^A-Za-z0-9_-]", "_", shown.languages[0])
    heading, *rows = flat(shown, shown.results)
    parameters: dict[str, str] = {}
    forms = [["ID", "Language_ID", "Parameter_ID", "Form", "Segments", *heading[1:]]]
    for number, (result, row) in enumerate(zip(shown.results, rows, strict=True), 1):
        meaning = " ".join(filter(None, [result.entry.stem_gloss, ";".join(result.entry.features or ())]))
        parameter = parameters.setdefault(meaning or "(meaning not given)", str(len(parameters) + 1))
        forms.append([str(number), language, parameter, row[0], _segments(result, shown), *row[1:]])
    return {
        "forms": forms,
        "languages": [["ID", "Name"], [language, shown.work.name]],
        "parameters": [["ID", "Name"], *([number, name] for name, number in parameters.items())],
        **({"examples": _examples(shown, language)} if shown.texts else {}),
    }


def _segments(result: Result, shown: Shown) -> str:
    """Other programs read this column and not the status, so only approved boundaries are in it."""
    if "+" in result.entry.word:
        return ""
    pieces = result.analysis.pieces if result.status is Status.APPROVED else [result.entry.word]
    letters = shown.work.knowledge.letters
    return " + ".join(" ".join(graphemes(re.sub(r"\s", "_", piece), letters)) for piece in pieces)


def _examples(shown: Shown, language: str) -> Rows:
    approved = Shown(shown.work, replace(shown.options, guesses=False))
    rows = [["ID", "Language_ID", "Primary_Text", "Analyzed_Word", "Gloss", "Translated_Text"]]
    for sentence, items in (each for source in shown.texts for each in sentences(approved, source)):
        if columns := of_sentence(approved, sentence, items).columns:
            words, glosses = "\t".join(f for f, _ in columns), "\t".join(g or "?" for _, g in columns)
            rows.append([str(len(rows)), language, sentence.text, words, glosses, sentence.translation])
    return rows


def _metadata(title: str, tables: Mapping[str, Sequence[Sequence[str]]]) -> bytes:
    def column(name: str) -> dict[str, str]:
        described = {"name": name.replace(" ", "_"), "titles": name, "datatype": "string"}
        described |= {"propertyUrl": _TERMS + _PROPERTIES[name]} if name in _PROPERTIES else {}
        return described | ({"separator": _SEPARATORS[name]} if name in _SEPARATORS else {})

    def table(name: str, heading: Sequence[str]) -> dict[str, object]:
        keys = [
            {"columnReference": [key], "reference": {"resource": resource, "columnReference": ["ID"]}}
            for key, resource in (("Language_ID", "languages.csv"), ("Parameter_ID", "parameters.csv"))
            if key in heading
        ]
        schema = {"columns": list(map(column, heading)), "primaryKey": ["ID"], "foreignKeys": keys}
        return {
            "url": f"{name}.csv",
            "dc:conformsTo": f"{_TERMS}{_COMPONENTS[name]}Table",
            "tableSchema": schema,
        }

    described = {
        "@context": "http://www.w3.org/ns/csvw",
        "dc:conformsTo": _TERMS + "Wordlist",
        "dc:title": title,
        "dialect": {"commentPrefix": None, "trim": True},
        "tables": [table(name, rows[0]) for name, rows in tables.items()],
    }
    return msgspec.json.format(msgspec.json.encode(described))
