// Draws the panel beside the list: the current word's evidence, or one of the forms that edit it.

const section = (title, ...content) => el("section", null, el("h4", null, title), ...content);
const button = (label, key, onclick, extra = {}) => el("button.action", { onclick, type: "button", ...extra }, label, key && el("kbd", null, key));
const example = (word) => el(`bdi.example.${word.status}`, { title: word.status }, word.line, word.status === "approved" && " ✓");
const plural = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

function drawEvidence(desk, card) {
  const context = desk.contexts.get(card.id) ?? { why: [], paradigm: [], sentences: [] };
  const line = (morphs) => [el("bdi", null, formLine(card.word, morphs)), el("bdi.quiet", null, glossLine(morphs))];
  const choices = desk.alternatives(card).map((morphs, i) =>
    el("button.choice", { onclick: () => desk.takeAlternative(i) }, el("kbd", null, i + 1), line(morphs)));
  const further = card.analyses.slice(1).map((wire, i) =>
    el("div.choice", null, line(fromWire(wire)), button("Remove", "", () => desk.removeAnalysis(i + 1))));
  const why = context.why.map((morph) =>
    el("div.reason", null,
      el("div", null, el("b", null, el("bdi", null, morph.morph)), " ", el("bdi.quiet", null, morph.gloss), " ",
        el("span.count", null, morph.others ? `in ${plural(morph.others, "other word")}` : "in no other word")),
      el("div.examples", null, morph.examples.map(example))));
  const sentences = context.sentences.map(([typed, text, translation]) =>
    el("div.sentence", null, el("div", { dir: "auto" }, highlighted(text, typed)), translation && el("div.quiet", { dir: "auto" }, `‘${translation}’`)));
  const paradigm = context.paradigm.flatMap((word) => [example(word), el("bdi.quiet", null, word.features.join(" "))]);
  return [
    further.length && section("Also approved", further),
    choices.length && section("Other likely analyses", choices),
    sentences.length && section("In its sentences", sentences),
    why.length && section(card.status === "suggested" ? "Why it was cut so" : "Its morphs elsewhere", why),
    paradigm.length && section("Its paradigm", el("div.paradigm", null, paradigm)),
  ];
}

function highlighted(text, typed) {
  const literal = typed.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const alone = new RegExp(`(?<![\\p{L}\\p{M}])(${literal})(?![\\p{L}\\p{M}])`, "u");
  return text.split(alone).map((part, i) => (i % 2 ? el("b", null, part) : part));
}

function field(label, properties) {
  return el("label", null, label, el("input", { dir: "auto", autocomplete: "off", spellcheck: "false", ...properties }));
}

function form(desk, title, action, submit, ...content) {
  const onsubmit = (event) => {
    event.preventDefault();
    delete event.target.dataset.changed;
    submit(new FormData(event.target));
  };
  const oninput = (event) => (event.currentTarget.dataset.changed = true);
  return el("form", { onsubmit, oninput }, el("h4", null, title), ...content, el("div.problem", { role: "alert" }),
    el("div.buttons", null, el("button.action.primary", { type: "submit" }, action, el("kbd", null, "Enter")), button("Cancel", "Esc", () => desk.cancel())));
}

const FORMS = {
  type(desk, card) {
    const morphs = desk.morphsOf(card);
    const [segmented, glossed] = desk.draft || card.pending ? [formLine(card.word, morphs), glossLine(morphs)] : card.lines;
    return form(desk, "Type the analysis", "Approve", (values) => desk.sendTyped(values.get("form"), values.get("gloss"), values.has("add")),
      field("Morphs", { name: "form", value: segmented }),
      field("Glosses", { name: "gloss", value: glossed }),
      card.status === "approved" && el("label.check", null, el("input", { type: "checkbox", name: "add" }), "Add it as a second analysis"),
      el("p.quiet", null, "ev-ler for an affix, ev=de for a clitic, bi~bili for a copy, s<um>ulat for an infix, ev-∅ or ev-Ø for a zero."));
  },

  note(desk, card) {
    return form(desk, "Note on this word", "Save", (values) => desk.sendNote(values.get("note")), field("Note", { name: "note", value: card.note }));
  },

  morphs(desk, card) {
    const rows = desk.morphsOf(card).flatMap((morph, i) => {
      const kinds = [...new Set(["stem", isAffix(morph) ? morph.kind : "suffix", "clitic", "reduplicant", morph.kind])];
      const name = formOf(card.word, morph);
      return [
        el("bdi", null, name),
        el("select", { "aria-label": `Kind of ${name}`, onchange: (event) => desk.changeMorph(i, { kind: event.target.value }) },
          kinds.map((kind) => el("option", { value: kind, selected: kind === morph.kind }, isAffix({ kind }) ? "affix" : kind))),
        el("input", {
          value: morph.underlying, dir: "auto", placeholder: "underlying form", "aria-label": `Underlying form of ${name}`,
          oninput: (event) => desk.changeMorph(i, { underlying: event.target.value }),
        }),
      ];
    });
    return form(desk, "Kinds and underlying forms", "Approve", () => desk.approve(), el("div.morphs", null, rows));
  },

  similar(desk) {
    const { offers } = desk.offer;
    const rows = offers.map((offer) => {
      const part = offer.before[0] === offer.after[0] ? 1 : 0;
      return el("label.check", null, el("input", { type: "checkbox", name: offer.id, checked: true }),
        el("bdi.quiet", null, offer.before[part]), "→", el("bdi", null, offer.after[part]), part === 1 && el("bdi.quiet", null, offer.after[0]));
    });
    const apply = (values) => desk.approveMany(offers.filter((offer) => values.has(offer.id)).map((offer) => [offer.id, offer.morphs]));
    return form(desk, `The same fix in ${plural(offers.length, "word")}`, "Approve the ticked words", apply, el("div.offers", null, rows));
  },
};
