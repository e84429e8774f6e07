// Changes to an analysis. A morph is {spans, kind, gloss, underlying}, and offsets count code points.

const fromWire = (morphs) => morphs.map(([spans, kind, gloss = "", underlying = ""]) => ({ spans, kind, gloss, underlying }));
const toWire = (morphs) => morphs.map((m) => [m.spans, m.kind, m.gloss, m.underlying]);
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
const slice = (word, start, end) => [...word].slice(start, end).join("");
const formOf = (word, morph) => morph.spans.map(([start, end]) => slice(word, start, end)).join("…") || "∅";
const isAffix = (morph) => morph.kind === "prefix" || morph.kind === "suffix";

// Each stretch of the word with its morph, left to right. A zero has an empty stretch.
function piecesOf(morphs) {
  let reached = 0;
  const pieces = morphs.flatMap((morph) => {
    reached = Math.max(reached, morph.spans.at(morph.kind === "circumfix" ? 0 : -1)?.[1] ?? 0);
    return (morph.spans.length ? morph.spans : [[reached, reached]]).map(([start, end]) => ({ start, end, morph }));
  });
  return pieces.sort((a, b) => a.start - b.start || a.end - b.end);
}

const cutsOf = (morphs) => piecesOf(morphs).filter((p) => p.start > 0 && p.start < p.end).map((p) => p.start);

const MARKS = { clitic: "=", reduplicant: "~" };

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

const underlyingLine = (word, morphs) =>
  morphs.some((m) => m.underlying) ? mapPieces(morphs, (p, mark) => mark + (p.morph.underlying || slice(word, p.start, p.end) || "∅")).join("") : "";

// Whether an affix is a prefix or a suffix follows from where the stem is. As in leipzig.guess_kinds, an earlier
// word of the form has suffixes too (e-mme tule), unless the stem has a prefix.
function sided(word, morphs) {
  const stem = morphs.findIndex((morph) => morph.kind === "stem");
  const begins = (i) => i === 0 || formOf(word, morphs[i - 1]).endsWith(" ") || formOf(word, morphs[i]).startsWith(" ");
  const side = (i) => (i > stem || (begins(stem) && !begins(i)) ? "suffix" : "prefix");
  return morphs.map((m, i) => (isAffix(m) && stem >= 0 ? { ...m, kind: side(i) } : m));
}

// The known affixes spelled `form`, those that this word's features call for first.
function knownAs(form, card, known) {
  const fits = ([, , gloss]) => card.features.some((tag) => tag === gloss || gloss.split(".").includes(tag));
  const found = known.filter(([spelled]) => spelled === form.toLowerCase());
  return [...found.filter(fits), ...(card.features.length ? [] : found)];
}

// `base` with other cuts. Glosses follow: a moved cut keeps the morphs on both sides, and a new
// piece takes the gloss of a known affix.
function recut(card, base, cuts, known) {
  if (same(cuts, cutsOf(base))) return base;
  const untouched = card.status === "suggested" && same(base, fromWire(card.analyses[0]));
  const guess = untouched && card.guesses.map(fromWire).find((morphs) => same(cutsOf(morphs), cuts));
  if (guess) return guess;

  const edges = [0, ...cuts, card.stops.at(-1)];
  // Once a word with unknown cuts has a piece for each given morph, those are its morphs.
  if (card.uncut?.length === cuts.length + 1) {
    const underlying = (text, i) => (text === slice(card.word, edges[i], edges[i + 1]) ? "" : text);
    return card.uncut.map(([text, gloss = "", kind], i) => ({ spans: [edges.slice(i, i + 2)], kind, gloss, underlying: underlying(text, i) }));
  }
  const old = piecesOf(base).filter((p) => p.start < p.end);
  const pieces = edges.slice(1).map((end, i) => ({ start: edges[i], end, heirs: [] }));
  const shared = edges.filter((edge) => edge === 0 || old.some((p) => p.end === edge));
  shared.slice(1).forEach((end, i) => {
    const within = (p) => p.start >= shared[i] && p.end <= end;
    const [before, after] = [old.filter(within), pieces.filter(within)];
    before.forEach((from, n) => {
      const heir = before.length === after.length ? after[n] : likeliest(from, after, card, known);
      heir.heirs.push(from.morph);
    });
  });

  const made = new Map();
  const morphs = [];
  for (const { start, end, heirs } of pieces) {
    const source = heirs.find((morph) => morph.kind === "stem") ?? heirs[0];
    const twin = made.get(source);
    if (twin && twin.spans.at(-1)[1] < start) {
      twin.spans.push([start, end]);
      continue;
    }
    const morph = { kind: "suffix", gloss: "", underlying: "", ...(!twin && source), spans: [[start, end]] };
    if (morph.kind !== "stem") morph.gloss = heirs.filter((m) => m.kind !== "stem" && m.gloss).map((m) => m.gloss).join(".");
    if (source && !twin) made.set(source, morph);
    morphs.push(morph);
  }
  for (const morph of morphs) if (morph.kind === "circumfix" && morph.spans.length < 2) morph.kind = "suffix";
  for (const { start, end, morph } of old) {
    const parts = morphs.filter((m) => m.kind !== "stem" && m.spans[0][0] >= start && m.spans[0][1] <= end);
    if (morph.kind !== "stem" && parts.length > 1) shareOut(morph.gloss.split("."), parts, card, known);
  }
  for (const morph of morphs.filter((m) => !m.gloss && m.kind !== "stem")) {
    morph.gloss = glossesOf(morph, card, known).find((gloss) => !morphs.some((other) => other.gloss === gloss)) ?? "";
  }
  for (const zero of piecesOf(base).filter((p) => p.start === p.end)) {
    const after = morphs.findIndex(({ spans: [span] }) => span && span[0] + span[1] >= 2 * zero.start);
    morphs.splice(after < 0 ? morphs.length : after, 0, zero.morph);
  }
  return sided(card.word, morphs);
}

// Which of the new pieces carries on an old one. A stem goes to what is not a known affix, an affix
// to what is known with its gloss, and otherwise each goes where most of its letters went.
function likeliest(from, pieces, card, known) {
  const score = (piece) => {
    const overlap = Math.min(piece.end, from.end) - Math.max(piece.start, from.start);
    const form = slice(card.word, piece.start, piece.end);
    const affixes = knownAs(form, card, known);
    const likely = from.morph.kind === "stem"
      ? 2 * (form.toLowerCase() === card.lemma.toLowerCase()) + !affixes.length
      : affixes.some(([, , gloss]) => gloss && from.morph.gloss.startsWith(gloss));
    return overlap > 0 ? overlap + 1000 * likely : -1;
  };
  return pieces.reduce((best, piece) => (score(piece) > score(best) ? piece : best));
}

const glossesOf = (morph, card, known) => knownAs(formOf(card.word, morph), card, known).map(([, , gloss]) => gloss).filter(Boolean);

// Cutting -lerde PL.LOC in two gives PL and LOC: to each part the label that it is known by, and the rest in order.
function shareOut(labels, parts, card, known) {
  if (labels.length < 2) return;
  for (const part of parts) {
    part.gloss = glossesOf(part, card, known).find((gloss) => labels.includes(gloss)) ?? "";
    labels = labels.filter((label) => label !== part.gloss);
  }
  const open = parts.filter((part) => !part.gloss);
  open.forEach((part, i) => (part.gloss = labels.slice(i, i < open.length - 1 ? i + 1 : undefined).join(".")));
}
