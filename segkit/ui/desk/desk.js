// The review desk. It owns the list and the cursor, so that nothing the server sends can move them: the
// server only refreshes what is known of each word, and proposes the words for the next screenful.

class Desk {
  constructor(parent, project) {
    this.outbox = outboxOf(project);
    this.cards = new Map();
    this.contexts = new Map();
    this.unconfirmed = []; // Edits that are shown already, but are not yet in the server's cards.
    this.parts = Object.fromEntries(["progress", "saved", "list", "panel", "banner", "pager"].map((name) => [name, el(`div.${name}`)]));
    this.parts.glosses = el("datalist", { id: "glosses" });
    const { progress, saved, list, panel, banner, pager, glosses } = this.parts;
    saved.role = banner.role = "status";
    const buttons = COMMANDS.filter((c) => c.label).map((c) =>
      button(c.label, c.shown, () => this.run(c), { title: c.help ?? false, class: c.primary ? "action primary" : "action" }));
    const keys = [["← →", "move"], ["Space", "or a click between letters cuts or joins"], ["↑ ↓", "word"], ["1–5", "other analysis"], ["Esc", "drop the edit"]];
    this.root = el("div.desk", { tabindex: 0, role: "application", "aria-label": "Review desk", onkeydown: (event) => this.onKey(event) },
      el("div.top", null, el("div.buttons", null, buttons), saved),
      el("div.main", null, list, el("div.side", null, banner, panel)),
      el("div.bottom", null, el("div.keys", null, keys.map(([key, use]) => el("span", null, el("kbd", null, key), ` ${use}`))), pager, progress), glosses);
    parent.querySelector(".desk")?.remove();
    parent.append(this.root);
    addEventListener("pagehide", () => this.leave());
  }

  // From the server

  update(data, report) {
    Object.assign(this, { data, report, size: data.screenful });
    this.outbox.onchange = (answers) => this.onReplies(answers);
    const fresh = data.listing !== this.listing || data.gone.some((id) => this.ids.includes(id));
    if (fresh) {
      this.leave();
      Object.assign(this, { listing: data.listing, ids: [], index: 0, mode: null });
    }
    this.unconfirmed = this.unconfirmed.filter(({ revision }) => !(revision <= data.revision));
    const attended = this.attended && (this.draft || !this.reopened) && this.cards.get(this.ids[this.index]);
    for (const card of data.cards) {
      const held = card.id === attended?.id && card.status === "suggested" && attended.status === "suggested";
      if (held && !same(card.analyses, attended.analyses)) {
        // A new suggestion must not replace the one that the user is about to approve. It becomes the first choice.
        this.cards.set(card.id, { ...attended, note: card.note, confidence: null, guesses: card.guesses });
      } else {
        this.cards.set(card.id, card);
        if (data.contexts[card.id]) this.contexts.set(card.id, data.contexts[card.id]);
      }
    }
    if (!this.ids.length) this.extend();
    if (fresh) this.caret = this.firstCaret();
    this.root.dataset.listing = this.listing;
    if (this.wanted > this.index && data.upcoming.length) this.moveTo(this.wanted);
    this.draw();
    const typing = document.activeElement?.matches("[type=search], [data-testid=stPopoverBody] *");
    if (fresh && !typing) this.root.focus({ preventScroll: true });
    this.reportPlace();
  }

  onReplies(answers) {
    for (const [edit, reply] of answers) {
      for (const shown of this.unconfirmed) if (shown.token === edit.token) shown.revision = reply.revision;
      const typed = edit.token === this.typedToken && this.mode === "type";
      if (typed && reply.error) this.parts.panel.querySelector(".problem").textContent = reply.error;
      else if (reply.error || reply.message) this.message = reply.error || reply.message;
      if (typed && !reply.error) {
        this.mode = null;
        this.moveTo(this.index + 1);
      }
      if (reply.offers.length && this.mode !== "similar") this.offer = { offers: reply.offers, word: this.cards.get(edit.id ?? edit.items[0].id)?.word };
      const undone = this.ids?.indexOf(reply.ids[0]) ?? -1;
      if (undone >= 0 && !this.draft && !this.mode) Object.assign(this, { index: undone, reopened: true });
    }
    this.unconfirmed = this.unconfirmed.filter(({ revision }) => !(revision <= this.data?.revision));
    this.draw();
    this.reportPlace();
  }

  // The list

  get attended() { return this.root.matches(":focus-within") && this.data.settled && this.wasSettled; }
  get first() { return this.index - (this.index % this.size); }
  get view() { return this.ids.slice(this.first, this.first + this.size); }
  get card() { return this.cardOf(this.ids[this.index]); }

  cardOf(id) {
    const changes = this.unconfirmed.filter((shown) => shown.id === id).map((shown) => shown.change);
    return this.cards.has(id) ? Object.assign({}, this.cards.get(id), ...changes) : undefined;
  }

  morphsOf(card) {
    return this.draft?.id === card.id ? this.draft.morphs : fromWire(card.analyses[0]);
  }

  alternatives(card) {
    return card.guesses.map(fromWire).filter((morphs) => !same(morphs, fromWire(card.analyses[0])));
  }

  extend() {
    const next = this.data.upcoming.filter((id) => !this.ids.includes(id) && !this.unconfirmed.some((shown) => shown.id === id));
    this.ids.push(...next.slice(0, this.size - (this.ids.length % this.size)));
  }

  reportPlace() {
    const place = { listing: this.listing, view: this.view, seen: [...this.ids] };
    if (!same(place, this.reported) || (!same(place.view, this.data.view) && Date.now() - this.reportedAt > RESEND_MS)) {
      Object.assign(this, { reported: place, reportedAt: Date.now() });
      this.report({ ...place, at: this.reportedAt });
    }
  }

  moveTo(index) {
    this.leave();
    this.reopened = false; // A reopened word is not held, since its suggestion may have learned the mistake.
    if (index >= this.ids.length) this.extend();
    // Typing can outrun the words that the server has proposed. The move is then made when more arrive.
    this.wanted = index >= this.ids.length && this.data.more ? this.ids.length : 0;
    this.ended = index >= this.ids.length && !this.data.more;
    this.index = Math.max(0, Math.min(index, this.ids.length - 1));
    this.caret = this.firstCaret();
    this.open(null);
    this.reportPlace();
  }

  turn(screens) {
    this.moveTo(Math.max(0, this.first + screens * this.size));
  }

  // Editing

  firstCaret() {
    return this.card && (cutsOf(this.morphsOf(this.card))[0] ?? this.card.firmStops[0]);
  }

  moveCaret(step) {
    const { firmStops, dir } = this.card;
    const stops = [...new Set([...firmStops.slice(0, -1), ...cutsOf(this.morphsOf(this.card))])].sort((a, b) => a - b);
    const onward = step > 0 === (dir === "ltr");
    this.caret = (onward ? stops.find((s) => s > this.caret) : stops.findLast((s) => s < this.caret)) ?? this.caret;
  }

  select(id) {
    if (id !== this.ids[this.index]) this.moveTo(this.ids.indexOf(id));
  }

  // `base` is what the cuts are changed from, so that removing a cut and adding another is one move.
  setDraft(morphs, base = morphs) {
    const card = this.card;
    this.draft = morphs && !same(morphs, fromWire(card.analyses[0])) ? { id: card.id, morphs, base } : null;
  }

  toggleAt(at) {
    const card = this.card;
    if (at > 0 && at < card.stops.at(-1)) {
      const cuts = cutsOf(this.morphsOf(card));
      const changed = cuts.includes(at) ? cuts.filter((cut) => cut !== at) : [...cuts, at].sort((a, b) => a - b);
      const base = this.draft?.base ?? this.morphsOf(card);
      this.setDraft(recut(card, base, changed, this.data.known), base);
      this.caret = at;
    }
    this.open(null);
  }

  changeMorph(index, change) {
    const morphs = this.morphsOf(this.card).map((morph, i) => (i === index ? { ...morph, ...change } : morph));
    this.setDraft(sided(this.card.word, morphs));
    this.draw();
  }

  takeAlternative(index) {
    const morphs = this.alternatives(this.card)[index];
    if (morphs) this.setDraft(morphs);
    this.open(null);
  }

  editGloss(id = this.card.id, index = undefined) {
    this.select(id);
    const morphs = this.morphsOf(this.card);
    const near = piecesOf(morphs).find((piece) => piece.end > this.caret).morph;
    const input = this.parts.list.querySelector(`input[data-morph="${index ?? morphs.indexOf(near)}"]`);
    input.focus();
    input.select();
  }

  // What Esc or Cancel goes back to.
  remember() {
    this.before = this.draft;
  }

  cancel() {
    this.draft = this.before?.id === this.card.id ? this.before : null;
    this.parts.list.querySelector(".current").signature = null;
    this.open(null);
  }

  offerGlosses(card, morph) {
    const own = this.data.known.filter(([form]) => form === formOf(card.word, morph).toLowerCase());
    const glosses = [...own.map((known) => known[2]), ...card.features, ...this.data.known.map((known) => known[2])];
    const offered = morph.kind === "stem" ? [card.meaning, card.lemma] : glosses;
    this.parts.glosses.replaceChildren(...[...new Set(offered)].filter(Boolean).map((value) => el("option", { value })));
  }

  discard() {
    this.setDraft(null);
    this.offer = null;
    this.open(null);
  }

  // Saving

  decision(card, status) {
    const keepsText = status === "flagged" && card.unaligned && !this.draft;
    const analyses = status === "suggested" || keepsText ? [] : [toWire(this.morphsOf(card)), ...card.analyses.slice(1)];
    return { op: "decide", how: this.data.how, items: [{ id: card.id, status, analyses }] };
  }

  send(edit) {
    const token = this.outbox.post(edit);
    for (const { id, status, analyses } of edit.items ?? []) {
      const shown = analyses.length ? analyses : status === "suggested" ? this.cards.get(id)?.guesses.slice(0, 1) : [];
      const change = { status, confidence: null, pending: true, ...(shown?.length && { analyses: shown, unaligned: false }) };
      this.unconfirmed.push({ token, id, change });
    }
    if (edit.op === "note") this.unconfirmed.push({ token, id: edit.id, change: { note: edit.note } });
    this.message = "";
    return token;
  }

  decide(status) {
    const card = this.card;
    if (this.draft && this.mode !== "similar") this.offer = null;
    if (this.draft || card.status !== status) this.send(this.decision(card, status));
    this.setDraft(null);
  }

  // As in a spreadsheet, leaving an edited word keeps the edit.
  leave() {
    const form = ["type", "note"].includes(this.mode) && this.parts.panel.querySelector("form[data-changed]");
    if (form) form.requestSubmit();
    this.mode = null;
    if (this.draft) this.decide(this.card.status === "flagged" ? "flagged" : "approved");
  }

  approve() {
    if (["type", "similar"].includes(this.mode)) return this.parts.panel.querySelector("form").requestSubmit();
    this.decide("approved");
    this.moveTo(this.index + 1);
  }

  flag() {
    this.decide("flagged");
    this.moveTo(this.index + 1);
  }

  reset() {
    this.setDraft(null);
    this.decide("suggested");
    this.reopened = true;
    this.reported = null; // Asks for the latest suggestion.
    this.reportPlace();
  }

  removeAnalysis(index) {
    const edit = this.decision(this.card, this.card.status);
    edit.items[0].analyses.splice(index, 1);
    this.send(edit);
    this.setDraft(null);
    this.open(null);
  }

  approveMany(words) {
    const open = words.filter(([id]) => (this.cardOf(id)?.status ?? "suggested") === "suggested");
    if (open.length) this.send({ op: "decide", how: "bulk", items: open.map(([id, morphs]) => ({ id, status: "approved", analyses: [morphs] })) });
    this.offer = null;
    this.open(null);
  }

  approveView() {
    this.leave();
    const flagged = this.view.filter((id) => this.cardOf(id).status === "flagged").length;
    this.approveMany(this.view.map((id) => [id, this.cardOf(id).analyses[0]]));
    if (flagged) this.message = `Flagged words are approved one by one, so ${flagged} stayed flagged.`;
    this.turn(1);
  }

  sendTyped(form, gloss, add) {
    this.setDraft(null);
    this.typedToken = this.send({ op: "typed", id: this.card.id, form, gloss, add, how: this.data.how });
    this.draw();
  }

  sendNote(note) {
    this.send({ op: "note", id: this.card.id, note });
    this.open(null);
  }

  step(undo) {
    const dropsDraft = this.draft && undo;
    this.discard();
    if (!dropsDraft) this.send({ op: "step", undo });
  }

  // Keys and drawing

  run(command) {
    if (!this.parts.panel.contains(this.focused) || !this.mode) this.root.focus({ preventScroll: true });
    if (this.card || /do$/.test(command.label)) command.run(this);
    this.draw();
  }

  get focused() { return this.root.getRootNode().activeElement; }

  onKey(event) {
    event.stopPropagation(); // Streamlit has its own uses for R and C.
    const target = event.composedPath()[0];
    if (event.isComposing && target !== this.root) return;
    if (target.matches("form *, input")) {
      if (event.key === "Escape") this.cancel();
      else if (target.matches(".gloss")) this.onGlossKey(event, target);
      return;
    }
    if (target.matches("button") && ["Enter", " "].includes(event.key)) return;
    const command = commandFor(event);
    if (!command) return;
    event.preventDefault();
    // A key that is held down may move, and must not approve words that nobody has seen.
    if (!event.repeat || /^(Arrow|Page)/.test(event.key)) this.run(command);
  }

  onGlossKey(event, input) {
    if (event.key === "Enter") this.open(null);
    if (event.key !== "Tab") return;
    event.preventDefault();
    const all = [...this.parts.list.querySelectorAll("input.gloss")];
    const next = all.at((all.indexOf(input) + (event.shiftKey ? -1 : 1)) % all.length);
    next.focus();
    next.select();
  }

  open(mode) {
    if (mode) this.remember();
    this.mode = mode;
    if (!mode && (this.root.matches(":focus-within") || document.activeElement === document.body)) this.root.focus({ preventScroll: true });
    this.draw();
    if (mode) this.parts.panel.querySelector(mode === "similar" ? "[type=submit]" : "input, select").focus({ preventScroll: true });
  }

  draw() {
    if (!this.data) return;
    this.wasSettled = this.data.settled;
    const { list, panel, saved, banner, pager, progress } = this.parts;
    const { card, view, offer, message, ended } = this;
    const hadFocus = this.root.matches(":focus-within");
    list.style.setProperty("--rows", this.size);
    while (list.children.length > view.length) list.lastChild.remove();
    view.forEach((id, i) => {
      const row = list.children[i] ?? list.appendChild(el("div"));
      const [shown, current] = [this.cardOf(id), id === card.id];
      row.className = `row ${shown.status}${current ? " current" : ""}`;
      row.dataset.word = shown.word;
      row.onclick = () => this.select(id);
      if (!(current && row.contains(this.focused) && this.focused.matches("input"))) {
        patch(row, [shown, current && [this.draft, this.caret]], () => drawRow(this, shown, current));
      }
    });
    if (this.mode) patch(panel, [this.mode, card.id], () => FORMS[this.mode](this, card));
    else patch(panel, [card, this.contexts.get(card?.id)], () => (card ? drawEvidence(this, card) : []));

    const waiting = this.outbox.waiting.length;
    const trouble = waiting > 0 && this.outbox.trouble;
    saved.className = waiting || this.draft || this.mode ? "saved not" : "saved";
    saved.textContent = waiting ? `${waiting} not saved yet` : this.draft || this.mode ? "Editing" : "✓ Saved";
    const offered = offer && this.mode !== "similar";
    patch(banner, [trouble, message, ended, offered && [offer.word, offer.offers.length], view.length || this.data.whenEmpty], () => [
      trouble && el("p.problem", null, `${trouble} segkit keeps trying.`),
      message && el("p", { dir: "auto" }, message),
      !view.length ? el("p", null, this.data.whenEmpty) : ended && el("p", null, "That was the last word in this list."),
      offered && el("p.offer", null, el("span", null, "Your fix to ", el("bdi", null, offer.word), ` fits ${plural(offer.offers.length, "more word")}.`),
        button("Preview", "S", () => this.open("similar"))),
    ]);
    patch(pager, [this.first > 0], () => [
      button("‹ Back", "", () => this.turn(-1), { title: "Page Up", disabled: this.first === 0 }),
      button("Next ›", "", () => this.turn(1), { title: "Page Down" }),
    ]);
    const { approved, flagged, total } = this.data.tally;
    patch(progress, this.data.tally, () => [
      el("span.meter", { style: `--done: ${(100 * approved) / total}%` }),
      `${approved.toLocaleString("en")} of ${total.toLocaleString("en")} approved${flagged ? ` · ${flagged} flagged` : ""}`,
    ]);
    // Redrawing can remove the element that had the focus.
    if (hadFocus && !this.root.matches(":focus-within")) this.root.focus({ preventScroll: true });
  }
}

export default function ({ parentElement, data, setStateValue }) {
  const desk = (parentElement.desk ??= new Desk(parentElement, data.project));
  desk.update(data, (place) => setStateValue("place", place));
  return () => {
    desk.leave();
    desk.outbox.onchange = null;
  };
}
