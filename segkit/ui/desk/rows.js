// Draws the list of words. Text reaches the page through text nodes alone.

const SIGNS = { suggested: "○", approved: "✓", flagged: "⚑" };
const MARKS = { clitic: "=", reduplicant: "~" };

function el(spec, properties, ...children) {
  const [name, ...classes] = spec.split(".");
  const element = document.createElement(name);
  element.className = classes.filter(Boolean).join(" ");
  for (const [key, value] of Object.entries(properties || {})) {
    if (key.startsWith("on") || key === "value") element[key] = value;
    else if (value !== false) element.setAttribute(key, value);
  }
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

// Redraws only when what is shown has changed, so that neither a click nor a half-typed word is lost.
function patch(element, facts, draw) {
  const signature = JSON.stringify(facts);
  if (element.signature === signature) return;
  element.signature = signature;
  element.replaceChildren(...[draw()].flat().filter(Boolean));
}

function markBetween(before, after, pastStem) {
  if (after.kind === "infix") return "<";
  if (before.kind === "infix") return ">";
  return MARKS[(pastStem ? after : before).kind] ?? "-";
}

// Calls `draw(piece, mark)` for each piece, with the boundary that stands before it.
function mapPieces(morphs, draw) {
  let pastStem = false;
  return piecesOf(morphs).flatMap((piece, i, pieces) => {
    const mark = i ? markBetween(pieces[i - 1].morph, piece.morph, pastStem) : "";
    pastStem ||= piece.morph.kind === "stem";
    return draw(piece, mark);
  });
}

const formLine = (word, morphs) => mapPieces(morphs, (p, mark) => mark + (slice(word, p.start, p.end) || "∅")).join("");
const glossLine = (morphs) =>
  morphs.some((m) => m.gloss) ? mapPieces(morphs, (p, mark) => mark + (p.morph.gloss.replace(/[-=~]/g, "_") || "?")).join("") : "";

// Letters are inline spans with no box of their own, so that Arabic still joins and vowel signs still attach.
function drawLetters(desk, card, piece, current) {
  const stops = [0, ...card.stops].filter((stop) => stop > piece.start && stop < piece.end);
  const edges = [piece.start, ...stops, piece.end];
  return edges.slice(1).map((end, i) => {
    const start = edges[i];
    const nearest = (event) => {
      const box = event.currentTarget.getBoundingClientRect();
      const first = event.clientX < box.left + box.width / 2 === (card.dir === "ltr");
      return first ? start : end;
    };
    // A click on another word only selects it.
    return el(`span.letter${current && desk.caret === end && end < piece.end ? ".caret" : ""}`, current && {
      onmousemove: (event) => {
        const at = nearest(event);
        event.currentTarget.dataset.hover = !stops.includes(at) ? "" : at === start ? "start" : "end";
      },
      onclick: (event) => {
        const at = nearest(event);
        if (stops.includes(at)) desk.toggleAt(at);
      },
    }, slice(card.word, start, end));
  });
}

function drawGloss(desk, card, morphs, morph, current) {
  if (!current) return el("span.gloss", { dir: "auto", onclick: () => desk.editGloss(card.id, morphs.indexOf(morph)) }, morph.gloss || "\u00a0");
  const fit = (input) => (input.style.width = `${Math.min(18, Math.max(2.5, [...input.value].length * 1.15 + 0.8))}ch`);
  const input = el("input.gloss", {
    value: morph.gloss, dir: "auto", list: "glosses", autocomplete: "off", spellcheck: "false", placeholder: "?",
    "aria-label": `Gloss of ${formOf(card.word, morph)}`, "data-morph": morphs.indexOf(morph),
    onfocus: () => {
      desk.remember();
      desk.offerGlosses(card, morph);
    },
    oninput: () => {
      fit(input);
      desk.changeMorph(morphs.indexOf(morph), { gloss: input.value });
    },
  });
  fit(input);
  return input;
}

function drawWord(desk, card, morphs, current) {
  return el("div.word", { dir: card.dir }, mapPieces(morphs, (piece, mark) => [
    mark && el(`button.cut${current && desk.caret === piece.start ? ".caret" : ""}`, {
      tabindex: -1, title: current && "Remove this cut", onclick: () => current && desk.toggleAt(piece.start),
    }, mark),
    el(`div.piece.${piece.morph.kind}`, null,
      el("span.form", null, piece.start < piece.end ? drawLetters(desk, card, piece, current) : "∅"),
      drawGloss(desk, card, morphs, piece.morph, current)),
  ]));
}

function drawRow(desk, card, current) {
  const draft = current && desk.draft;
  const more = card.analyses.length - 1;
  const remarks = [card.unaligned && `imported as ${card.lines.join(" ")}`, more > 0 && `${more} more ${more > 1 ? "analyses" : "analysis"}`, card.note];
  const percent = card.confidence == null ? "" : ` ${Math.min(99, Math.round(100 * card.confidence))}%`;
  return [
    el("span.sign", { "aria-hidden": "true" }, draft ? "✎" : SIGNS[card.status]),
    drawWord(desk, card, desk.morphsOf(card), current),
    el("div.about", null,
      el("div", null, el("bdi", null, card.lemma), card.meaning && el("bdi.meaning", null, `‘${card.meaning}’`), el("bdi.features", null, card.features.join(" "))),
      el("div.remark", { dir: "auto" }, remarks.filter(Boolean).join(" · "))),
    el("span.status", { title: percent && "How sure the model is of all the cuts" }, draft ? "edited" : card.status + percent),
  ];
}
