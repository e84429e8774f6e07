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

// Whether an affix is a prefix or a suffix follows from where the stem is.
function sided(morphs) {
  const stem = morphs.findIndex((morph) => morph.kind === "stem");
  return morphs.map((m, i) => (isAffix(m) && stem >= 0 ? { ...m, kind: i < stem ? "prefix" : "suffix" } : m));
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

  const old = piecesOf(base).filter((p) => p.start < p.end);
  const edges = [0, ...cuts, card.stops.at(-1)];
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
    if (twin) {
      twin.spans.push([start, end]);
      continue;
    }
    const morph = { kind: "suffix", gloss: "", underlying: "", ...source, spans: [[start, end]] };
    if (source && source.kind !== "stem") morph.gloss = heirs.map((m) => m.gloss).filter(Boolean).join(".");
    if (source) made.set(source, morph);
    morphs.push(morph);
  }
  for (const morph of morphs) if (morph.kind === "circumfix" && morph.spans.length < 2) morph.kind = "suffix";
  morphs.forEach((morph, i) => morph.gloss || morph.kind === "stem" || glossNew(morph, morphs[i - 1], morphs, card, known));
  for (const zero of piecesOf(base).filter((p) => p.start === p.end)) {
    const after = morphs.findIndex((morph) => morph.spans[0]?.[0] >= zero.start);
    morphs.splice(after < 0 ? morphs.length : after, 0, zero.morph);
  }
  return sided(morphs);
}

// Which of the new pieces carries on an old one. A stem goes to what is not a known affix, an affix
// to what is known with its gloss, and otherwise each goes where most of its letters went.
function likeliest(from, pieces, card, known) {
  const score = (piece) => {
    const overlap = Math.min(piece.end, from.end) - Math.max(piece.start, from.start);
    const form = slice(card.word, piece.start, piece.end);
    const affixes = knownAs(form, card, known);
    const likely = from.morph.kind === "stem"
      ? form.toLowerCase() === card.lemma.toLowerCase() || !affixes.length
      : affixes.some(([, , gloss]) => gloss && from.morph.gloss.startsWith(gloss));
    return overlap > 0 ? overlap + 1000 * likely : -1;
  };
  return pieces.reduce((best, piece) => (score(piece) > score(best) ? piece : best));
}

function glossNew(morph, previous, morphs, card, known) {
  const glosses = knownAs(formOf(card.word, morph), card, known).map(([, , gloss]) => gloss).filter(Boolean);
  // Cutting -lerde PL.LOC in two gives PL and LOC.
  const fused = previous && previous.kind !== "stem" ? previous.gloss.split(".") : [];
  if (fused.length > 1) {
    morph.gloss = glosses.find((gloss) => fused.includes(gloss)) ?? fused.at(-1);
    previous.gloss = fused.filter((part) => part !== morph.gloss).join(".");
  } else {
    morph.gloss = glosses.find((gloss) => !morphs.some((other) => other.gloss === gloss)) ?? "";
  }
}
