"""Time reading and writing a large table: python benchmarks/formats.py [--rows N]"""

import argparse
import itertools
import time
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from segkit import formats
from segkit.analysis import Analysis
from segkit.entries import Result, Suggestion

T = TypeVar("T")
ENDINGS = {"": "NOM;SG", "ler": "NOM;PL", "de": "LOC;SG", "lerde": "LOC;PL", "in": "GEN;SG"}


def timed(title: str, work: Callable[[], T]) -> T:
    start = time.process_time()
    result = work()
    print(f"{title:24} {time.process_time() - start:5.1f} CPU s", flush=True)
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    stems = map("".join, itertools.product(*["ptkmnslr", "aeıioü"] * 4))
    lines = (f"{stem}\t{stem}{ending}\tN;{tags}\n" for stem in stems for ending, tags in ENDINGS.items())
    data = "".join(itertools.islice(lines, parser.parse_args().rows)).encode()
    dataset = timed("read UniMorph", partial(formats.read_bytes, data, "words.tsv"))
    results = [
        Result(e, Suggestion(Analysis.from_cuts(e.word, {len(e.lemma)} - {len(e.word)}, 0), 0.5))
        for e in dataset.entries
    ]
    work = formats.Work(results, [dataset.source])
    for name in ("tsv", "xlsx", "flextext"):
        written = timed(f"write {name}", partial(formats.write, work, name))
        if name != "flextext":
            timed(f"read the {name} export", partial(formats.read_bytes, written, f"words.{name}"))


if __name__ == "__main__":
    main()
