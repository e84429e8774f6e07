"""Every file that can be exported: those of `segkit.formats`, and the graph that the Order page draws."""

from segkit import formats
from segkit.formats.work import Shown
from segkit.inventory import Inventory


def _graph(shown: Shown) -> bytes:
    from segkit.ordering import ordering  # networkx and pyvis take a while to load.
    from segkit.ui import graph

    inventory = Inventory.of(shown.results)
    group = inventory.word_classes[0] if shown.options.word_class is None else shown.options.word_class
    return graph.html(ordering(inventory, group, without=shown.work.evidence.noise(group))).encode()


WRITERS = {**formats.WRITERS, "graph": formats.Writer("Graph of morpheme order", ".graph.html", _graph)}
