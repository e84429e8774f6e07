"""The preview of a file before it is imported."""

import streamlit as st

from segkit import formats
from segkit.errors import SegkitError
from segkit.sources import Dataset, Source
from segkit.ui.text import notice


def preview(name: str, data: bytes, key: str) -> Dataset | None:
    try:
        dataset = formats.read_bytes(data, name)
    except SegkitError as error:
        notice(str(error), "error")
        return None
    st.dataframe([{"Word": e.word, "Lemma": e.lemma} for e in dataset.entries[:200]])
    account(dataset.source)
    return dataset


def account(source: Source) -> None:
    for problem in source.problems[:20]:
        st.text(f"Line {problem.line}: {problem.reason}")
