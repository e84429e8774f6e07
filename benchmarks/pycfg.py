"""Runs Mark Johnson's py-cfg on one of segkit's grammars, with the flags that MorphAGram gives it."""

import os
import re
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from segkit.models.adaptor.grammar import BEGIN, CHAR, END, ROLES, Grammar, Symbol
from segkit.models.shared.spelling import Cuts

FLAGS = [
    "-D",
    "-E",
    "-e",
    "1",
    "-f",
    "1",
    "-g",
    "10",
    "-h",
    "0.1",
    "-w",
    "1",
    "-T",
    "1",
    "-m",
    "0",
    "-R",
    "-1",
]


def _name(symbol: Symbol) -> str:
    return symbol.name + "s" * symbol.many


def _rules(grammar: Grammar, letters: set[str]) -> str:
    lines, lists = [], set()
    for name, rules in grammar.rules.items():
        for rule in rules:
            weights = "" if name in grammar.adapted else "1 1 "
            lines.append(f"{weights}{name} --> {' '.join(map(_name, rule.symbols))}")
            lists |= {symbol.name for symbol in rule.symbols if symbol.many}
    for name in sorted(lists):
        lines += [f"1 1 {name}s --> {name}", f"1 1 {name}s --> {name} {name}s"]
    lines += [f"1 1 {CHAR} --> x{ord(letter)}" for letter in sorted(letters)]
    return "\n".join(lines) + "\n"


def _cuts(tree: str, morphs: set[str], length: int) -> Cuts:
    """The edges of the outermost `morphs` in a bracketed parse."""
    cuts, open_nodes, at = set(), [], 0
    for token in re.findall(r"\(?[^\s()]+|\)", tree):
        if token.startswith("("):
            open_nodes.append(token[1:].partition("#")[0])
        elif token != ")":
            at += token not in (BEGIN, END)
        elif open_nodes.pop() in morphs and morphs.isdisjoint(open_nodes):
            cuts.add(at)
    return tuple(sorted(cuts - {0, length}))


def run(
    program: Path, grammar: Grammar, words: Sequence[str], sweeps: int, seed: int
) -> tuple[float, list[Cuts]]:
    """The CPU seconds taken, and the last sample's cuts."""
    text = "".join(f"{BEGIN} {' '.join(f'x{ord(letter)}' for letter in word)} {END}\n" for word in words)
    with tempfile.TemporaryDirectory() as folder:
        rules, parses = Path(folder, "grammar"), Path(folder, "parses")
        rules.write_text(_rules(grammar, set("".join(words))), encoding="ascii")
        command = [
            str(program),
            *FLAGS,
            "-r",
            str(seed + 1),
            "-n",
            str(sweeps),
            "-A",
            str(parses),
            str(rules),
        ]
        before = os.times().children_user
        subprocess.run(command, input=text, encoding="ascii", check=True, capture_output=True)
        seconds = os.times().children_user - before
        trees = parses.read_text(encoding="ascii").strip().splitlines()
    morphs = {_name(symbol) for role in ROLES for symbol in grammar.marks.get(role, [])}
    return seconds, [_cuts(tree, morphs, len(word)) for tree, word in zip(trees, words, strict=True)]
