// Draws the list of words. Text reaches the page through text nodes alone.

const SIGNS = { suggested: "○", approved: "✓", flagged: "⚑" };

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
    return el(`span.letter${current && desk.state.caret === end && end < piece.end ? ".caret" : ""}`, current && {
      onmousemove: (event) => {
        const at = nearest(event);
        event.currentTarget.dataset.hover = !stops.includes(at) ? "" : at === start ? "start" : "end";
      },
      onclick: (event) => {
        const at = nearest(event);
        if (stops.includes(at)) desk.act((state) => state.toggleAt(at));
      },
    }, slice(card.word, start, end));
  });
}

function drawGloss(desk, card, morphs, morph, current) {
  if (!current || (card.uncut && !desk.state.draft)) {
    const onclick = () => {
      desk.act((state) => [state.select(card.id), state.open("gloss")]);
      desk.focusGloss(morphs.indexOf(morph));
    };
    return el("span.gloss", { dir: "auto", title: morph.gloss, onclick }, morph.gloss || "\u00a0");
  }
  const fit = (input) => (input.style.width = `${Math.min(18, Math.max(2.5, [...input.value].length * 1.15 + 0.8))}ch`);
  const input = el("input.gloss", {
    value: morph.gloss, dir: "auto", list: "glosses", autocomplete: "off", spellcheck: "false", placeholder: "?",
    "aria-label": `Gloss of ${formOf(card.word, morph)}`, "data-morph": morphs.indexOf(morph),
    onfocus: () => {
      desk.act((state) => state.open("gloss"));
      desk.offerGlosses(card, morph);
    },
    oninput: () => {
      fit(input);
      desk.act((state) => [state.open("gloss"), state.changeMorph(morphs.indexOf(morph), { gloss: input.value })]);
    },
  });
  fit(input);
  return input;
}

function drawWord(desk, card, morphs, current) {
  const given = !(current && desk.state.draft) && card.given?.toLowerCase() !== formLine(card.word, morphs).toLowerCase() && card.given;
  const underlying = given || underlyingLine(card.word, morphs);
  return el("div.word", { dir: card.dir }, mapPieces(morphs, (piece, mark) => [
    mark && el(`button.cut${current && desk.state.caret === piece.start ? ".caret" : ""}`, {
      tabindex: -1, title: current && "Remove this cut", onclick: () => current && desk.act((state) => state.toggleAt(piece.start)),
    }, mark),
    el(`div.piece.${piece.morph.kind}`, null,
      el("span.form", null, piece.start < piece.end ? drawLetters(desk, card, piece, current) : "∅"),
      drawGloss(desk, card, morphs, piece.morph, current)),
  ]), underlying && el("bdi.underlying", { title: card.uncut ? "Its morphs as given. Where the word is cut is unknown." : "Underlying forms" }, underlying));
}

function drawTyped(desk, card, text) {
  const onclick = () => desk.act((state) => [state.select(card.id), state.open("type")]);
  return el("div.word", { dir: card.dir, onclick }, el("div.piece", null, el("span.form", null, text.form || card.word), el("span.gloss.whole", { dir: "auto" }, text.gloss || "\u00a0")));
}

function drawRow(desk, card, current) {
  const { state } = desk;
  const [draft, text] = current ? [state.draft, state.text] : [null, card.typed];
  const more = card.analyses.length - 1;
  const remark = [more > 0 && `${more} more ${more > 1 ? "analyses" : "analysis"}`, card.note].filter(Boolean).join(" · ");
  const about = [card.lemma, card.meanings.length ? `‘${card.meanings.join("; ")}’` : "", card.features.join(" ")];
  const percent = card.confidence == null ? "" : ` ${Math.min(99, Math.round(100 * card.confidence))}%`;
  return [
    el("span.sign", { "aria-hidden": "true" }, draft ? "✎" : SIGNS[card.status]),
    text ? drawTyped(desk, card, text) : drawWord(desk, card, current ? state.morphs : fromWire(card.analyses[0]), current),
    el("div.about", null,
      el("div", { title: about.filter(Boolean).join("  ") }, el("bdi", null, about[0]), el("bdi.meaning", null, about[1]), el("bdi.features", null, about[2])),
      el("div.remark", { dir: "auto", title: remark }, remark)),
    el("span.status", { title: percent && "How sure the model is of all the cuts" }, draft ? "edited" : card.status + percent),
  ];
}
