"""The ordering graph as one HTML file that needs no network."""

import base64
from dataclasses import replace
from functools import cache
from math import sqrt
from pathlib import Path
from typing import Any

import networkx as nx
import pyvis
from jinja2 import ChoiceLoader, DictLoader, Environment, FileSystemLoader
from pyvis.network import Network

from segkit.core.paths import APP_FOLDER
from segkit.formats.work import Shown
from segkit.grammar.inventory import STEM, Inventory
from segkit.grammar.ordering import BOX, Arrow, Ordering, ordering

_ROW, _LINE, _WIDTH = 42, 16, 1200  # In pixels. The slots share the width.
_MOST_ARROWS, _MOST_ROWS = 30, 10
_CONFLICT = "#d9662a"
# pyvis's own page asks a CDN for Bootstrap, and treats some titles as HTML.
_PAGE = """<!doctype html><meta charset="utf-8"><title>Order of morphemes</title>
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; font-src data:">
<style>@font-face { font-family: "Segkit Sans"; src: url(data:font/woff2;base64,{{ font }}) }
html, body, #graph { margin: 0; height: 100%; overflow: hidden;
  background: {{ bgcolor }}; font-family: "Segkit Sans" }
.vis-tooltip { position: absolute; visibility: hidden; padding: 4px 8px; border-radius: 6px;
  font-size: 13px; white-space: pre; background: #22282b; color: #fff; pointer-events: none }</style>
<div id="graph" role="img" aria-label="The order of morphemes around the stem"></div>
<script>{% include "lib/vis-9.1.2/vis-network.min.js" %}</script>
<script>document.fonts.load('15px "Segkit Sans"').finally(() => {
  const data = {nodes: {{ nodes|tojson }}, edges: {{ edges|tojson }}};
  window.network = new vis.Network(document.getElementById("graph"), data, {{ options }});
  network.on("resize", () => network.fit({maxZoomLevel: 1.1}));
  network.fit({maxZoomLevel: 1.1});
});</script>"""


def write(shown: Shown) -> bytes:
    inventory = Inventory.of(shown.results)
    group = inventory.word_classes[0] if shown.options.word_class is None else shown.options.word_class
    trusted = shown.work.evidence.trusted(inventory, group, shown.work.knowledge.features)
    return html(ordering(trusted, group)).encode()


def name(label: str) -> str:
    labels = label.split(BOX)
    across = 1 + (len(labels) > 5) + (len(labels) > 16)
    lines = (" · ".join(labels[i : i + across]) for i in range(0, len(labels), across))
    return "stem" if label == STEM else "\n".join(lines)


def _shown(order: Ordering, everything: bool) -> Ordering:
    """What is drawn. In a crowded graph, morphemes that have the same arrows share a box."""
    arrows = [a for a in order.arrows if everything or a.closes_cycle or (a.firm and not a.implied)]
    crowded = len(arrows) > _MOST_ARROWS or any(len(labels) > _MOST_ROWS for _, labels in order.columns())
    return order.boxed(arrows) if crowded else replace(order, arrows=arrows)


def _tallness(label: str) -> int:
    return _ROW + _LINE * name(label).count("\n")


def height(order: Ordering, everything: bool = False) -> int:
    """In pixels, for labels at about their full size."""
    tallest = max(sum(map(_tallness, labels)) for _, labels in _shown(order, everything).columns())
    return min(900, max(220, 70 + tallest))


def html(order: Ordering, everything: bool = False, dark: bool = False) -> str:
    """Left to right around the stem. Arrows that are implied or rare are drawn only for `everything`."""
    order = _shown(order, everything)
    arrows = order.arrows
    ink, fill, paper = ("#e6e6e1", "#263436", "#15191b") if dark else ("#22282b", "#e3efed", "#fdfcfa")
    ids = {label: number for number, label in enumerate(order.words)}
    graph = nx.DiGraph()
    places = _places(order, arrows)
    for label, (x, y) in places.items():
        look = (
            {"color": "#1f6f6b", "font": {"color": "#fff", "size": 17}} if label == STEM else {"color": fill}
        )
        title = f"In {order.words[label]:,} words"
        graph.add_node(ids[label], label=name(label), title=title, x=x, y=y, shape="box", **look)
    most = max((arrow.support for arrow in arrows), default=1)
    for arrow in arrows:
        line = _look(arrow, sqrt(arrow.support / most))
        reach = abs(order.slots[arrow.second] - order.slots[arrow.first])
        rise = places[arrow.second][1] - places[arrow.first][1]
        if reach != 1 and abs(rise) < _ROW * (reach or len(places)):  # It would run through other morphemes.
            line["smooth"] = {
                "type": "curvedCW" if places[arrow.first][1] <= 0 else "curvedCCW",
                "roundness": 0.35 / max(2, reach),
            }
        graph.add_edge(ids[arrow.first], ids[arrow.second], **line)
    network = Network(directed=True, bgcolor=paper)
    network.from_nx(graph)
    network.options = {
        "physics": {"enabled": False},
        "nodes": {"font": {"face": "Segkit Sans", "size": 15, "color": ink}, "margin": 7},
        "edges": {
            "arrowStrikethrough": False,
            "smooth": {"type": "cubicBezier", "forceDirection": "horizontal", "roundness": 0.55},
        },
        "interaction": {"hover": True, "tooltipDelay": 100, "zoomView": False},
    }
    network.templateEnv, network.path = _templates(), "graph.html"
    page: str = network.generate_html()
    return page


def _look(arrow: Arrow, strength: float) -> dict[str, Any]:
    colour = _CONFLICT if arrow.conflict else "#84949a"
    return {
        "weight": 0.6 + 4.5 * strength,
        "title": f"{arrow.support:,} words for, {arrow.against:,} against",
        "dashes": arrow.conflict,
        "arrows": {"to": {"enabled": True, "scaleFactor": 0.45}},
        "color": {
            "color": colour,
            "opacity": 0.5 + 0.45 * strength,
            "hover": "#2f8f89",
            "highlight": "#2f8f89",
        },
    }


def _places(order: Ordering, arrows: list[Arrow]) -> dict[str, tuple[float, float]]:
    """Slots are columns. From the stem outwards, a morpheme stands level with those that it is joined to."""
    places: dict[str, tuple[float, float]] = {}
    step = max(110, min(340, _WIDTH / len(order.columns())))

    def level(label: str) -> float:
        joined = [
            (a.second if a.first == label else a.first, a.support)
            for a in arrows
            if label in (a.first, a.second)
        ]
        pulls = [(places[other][1], support) for other, support in joined if other in places]
        return sum(y * support for y, support in pulls) / max(1, sum(support for _, support in pulls))

    for slot, labels in sorted(order.columns(), key=lambda column: abs(column[0])):
        top = -sum(map(_tallness, labels)) / 2
        for label in sorted(labels, key=level):
            places[label] = (slot * step, top + _tallness(label) / 2)
            top += _tallness(label)
    return places


@cache
def _templates() -> Environment:
    bundled = FileSystemLoader(Path(pyvis.__file__).parent / "templates")
    templates = Environment(loader=ChoiceLoader([DictLoader({"graph.html": _PAGE}), bundled]))
    font = (APP_FOLDER / "static" / "NotoSans-Regular.woff2").read_bytes()
    templates.globals["font"] = base64.b64encode(font).decode()
    return templates
