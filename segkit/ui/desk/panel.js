// Draws the panel beside the list: the current word's evidence, or one of the forms that edit it.

const section = (title, ...content) => el("section", null, el("h4", null, title), ...content);
const button = (label, key, onclick, extra = {}) => el("button.action", { onclick, type: "button", ...extra }, label, key && el("kbd", null, key));
const example = (word) => el(`bdi.example.${word.status}`, { title: word.status }, word.line, word.status === "approved" && " ✓");
const plural = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

function drawEvidence(desk, card) {
  const { state } = desk;
  const context = state.contexts.get(card.id) ?? { why: [], paradigm: [], sentences: [] };
  const line = ([form, gloss]) => [el("bdi", null, form), el("bdi.quiet", null, gloss)];
  const linesOf = (morphs) => [formLine(card.word, morphs), glossLine(morphs)];
  const choices = state.alternatives.map((morphs, i) =>
    el("button.choice", { onclick: () => desk.act(() => state.takeAlternative(i)) }, el("kbd", null, i + 1), line(linesOf(morphs))));
  const confirmed = card.otherLines.length === card.analyses.length - 1;
  const further = card.analyses.slice(1).map((wire, i) =>
    el("div.choice", null, line(confirmed ? card.otherLines[i] : linesOf(fromWire(wire))), button("Remove", "", () => desk.act(() => state.removeAnalysis(i + 1)))));
  const why = context.why.map((morph) =>
    el("div.reason", null,
      el("div", null, el("b", null, el("bdi", null, morph.morph)), " ", el("bdi.quiet", null, morph.gloss), " ",
        el("span.count", null, morph.others ? `in ${plural(morph.others, "other word")}` : "in no other word")),
      morph.source && el("div.quiet", { title: "Press M to set underlying forms" }, morph.source[1] ? "from " : "probably from ", el("bdi", null, morph.source[0])),
      el("div.examples", null, morph.examples.map(example))));
  const paradigm = context.paradigm.flatMap((word) => [example(word), el("bdi.quiet", null, word.features.join(" "))]);
  return [
    further.length && section("Also approved", further),
    choices.length && section("Other likely analyses", choices),
    context.sentences.length && drawSentences(desk, card, context),
    why.length && section(card.status === "suggested" ? "Why it was cut so" : "Its morphs elsewhere", why),
    paradigm.length && section("Its paradigm", el("div.paradigm", null, paradigm)),
  ];
}

// Each occurrence has its own analysis and status. One is approved only where its sentence is in view.
function drawSentences(desk, card, { sentences, uses: [approved, total] }) {
  const decide = (places, which) => () => desk.act((state) => state.inSentences(places, which));
  const analyses = [card.lines, ...card.otherLines];
  const choices = (use) => analyses.map((lines, which) => {
    if (use.status === "approved" && same(use.lines, lines)) return button("Reopen", "", decide([use.place], null));
    const label = analyses.length > 1 || use.status === "approved" ? `Approve as ${lines.join(" ")}` : "Approve here";
    return button(label, "", decide([use.place], which));
  });
  const open = sentences.filter((use) => use.status !== "approved").map((use) => use.place);
  const rows = sentences.map((use) =>
    el(`div.sentence.${use.status}`, null,
      el("div", { dir: "auto" }, highlighted(use.text, use.typed)),
      use.translation && el("div.quiet", { dir: "auto" }, `‘${use.translation}’`),
      el("div.here", null, el("span.sign", { title: use.status }, SIGNS[use.status]),
        el("bdi.quiet", null, use.status === "suggested" ? "not approved here" : use.lines.join(" ")), choices(use))));
  return section(`In its sentences: approved in ${approved.toLocaleString("en")} of ${total.toLocaleString("en")}`, rows,
    open.length > 1 && analyses.length === 1 && button(`Approve in these ${open.length} places`, "", decide(open, 0)));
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
    desk.act(submit);
  };
  return el("form", { onsubmit }, el("h4", null, title), ...content, el("div.problem", { role: "alert" }),
    el("div.buttons", null, el("button.action.primary", { type: "submit" }, action, el("kbd", null, "Enter")), button("Cancel", "Esc", () => desk.act((state) => state.cancel()))));
}

// A form is drawn once, so that typing in it is not disturbed. Only these parts follow the state.
function refreshForm(panel, state) {
  panel.querySelector(".problem").textContent = state.mode.problem ?? "";
  if (state.mode.name === "similar") panel.querySelector("[type=submit]").firstChild.data = `Approve the ${plural(state.ticked.length, "ticked word")}`;
}

const approve = (state) => state.approve();
const checkbox = (label, checked, change) => el("label.check", null, el("input", { type: "checkbox", checked, onchange: (event) => change(event.target.checked) }), label);

const FORMS = {
  type(desk, card) {
    const { fields } = desk.state;
    const set = (name) => (value) => desk.act((state) => state.type({ [name]: value }));
    const text = (label, name) => field(label, { value: fields[name], oninput: (event) => set(name)(event.target.value) });
    return form(desk, "Type the analysis", "Approve", approve, text("Morphs", "form"), text("Glosses", "gloss"),
      checkbox("The morphs need not spell the word, as go-PST for went", fields.underlying, set("underlying")),
      card.status === "approved" && checkbox("Add it as a second analysis", fields.add, set("add")),
      el("p.quiet", null, "ev-ler for an affix, ev=de for a clitic, bi~bili for a copy, s<um>ulat for an infix, ev-∅ or ev-Ø for a zero."));
  },

  note(desk) {
    const oninput = (event) => desk.act((state) => state.writeNote(event.target.value));
    return form(desk, "Note on this word", "Save", (state) => state.close(), field("Note", { value: desk.state.mode.text, oninput }));
  },

  morphs(desk, card) {
    const rows = desk.state.morphs.flatMap((morph, i) => {
      const kinds = [...new Set(["stem", isAffix(morph) ? morph.kind : "suffix", "clitic", "reduplicant", morph.kind])];
      const name = formOf(card.word, morph);
      const set = (key) => (event) => desk.act((state) => state.changeMorph(i, { [key]: event.target.value }));
      return [
        el("bdi", null, name),
        el("select", { "aria-label": `Kind of ${name}`, onchange: set("kind") },
          kinds.map((kind) => el("option", { value: kind, selected: kind === morph.kind }, isAffix({ kind }) ? "affix" : kind))),
        el("input", { value: morph.underlying, dir: "auto", placeholder: "underlying form", "aria-label": `Underlying form of ${name}`, oninput: set("underlying") }),
      ];
    });
    return form(desk, "Kinds and underlying forms", "Approve", approve, el("div.morphs", null, rows));
  },

  similar(desk) {
    const { offers, offer } = desk.state;
    const rows = offers.map(({ id, before, after, word, morphs }) => {
      const part = before[0] === after[0] ? 1 : 0;
      const change = before[part] === after[part] ? [el("bdi", null, after[0])]
        : [el("bdi.quiet", null, before[part]), "→", el("bdi", null, after[part]), part === 1 && el("bdi.quiet", null, after[0])];
      const underlying = underlyingLine(word, fromWire(morphs));
      return checkbox([...change, underlying && el("bdi.underlying", null, underlying)], true, (on) => desk.act((state) => state.tick(id, on)));
    });
    const rest = offer.fitting - offer.offers.length;
    return form(desk, `The same fix in ${plural(offers.length, "word")}`, "Approve", approve, el("div.offers", null, rows),
      rest > 0 && el("p.quiet", null, `It fits ${plural(rest, "more word")}, too many to list. The model learns those from these.`));
  },
};
