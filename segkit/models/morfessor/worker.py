"""Trains Morfessor Baseline in a process of its own, since it holds the GIL and uses the global generator.

Standard input is one JSON object. Each line of output counts the letters worked on since the one before;
the last lists each word's cuts. Once nobody reads those lines, the next one ends the process.
"""

import json
import random
import sys
from itertools import accumulate

import morfessor


class Baseline(morfessor.BaselineModel):
    """`train_batch` has no hook for progress, but calls this method once for each word in each pass."""

    letters_seen = 0

    def _recursive_optimize(self, compound: str) -> list[str]:
        self.letters_seen += len(compound)
        if self.letters_seen > 1000:
            print(self.letters_seen, flush=True)
            self.letters_seen = 0
        return list(super()._recursive_optimize(compound))


def main() -> None:
    task = json.load(sys.stdin)
    morfessor.utils.show_progress_bar = False
    random.seed(task["seed"])
    model = Baseline(corpusweight=task["weight"])
    model.load_data([(1, word) for word in task["words"]])
    if task["annotations"]:
        model.set_annotations(task["annotations"])
    model.train_batch()
    print(json.dumps([list(accumulate(map(len, model.segment(word))))[:-1] for word in task["words"]]))


if __name__ == "__main__":
    main()
