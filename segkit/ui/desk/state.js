// All that the desk knows and is doing, and how each action changes it. Nothing here touches the page.
//
// The desk owns the list and the cursor, so that nothing the server sends can move them: the server only
// refreshes what is known of each word, and proposes the words for the next screenful.
//
// `mode` is what the user is doing, and holds what has been typed there:
//   {name: "list", follows}          on the list. With `follows`, a reopened word takes each new suggestion.
//   {name: "gloss" | "morphs", before}   editing the draft. Esc goes back to `before`.
//   {name: "type", before, problem}  the same, as text.
//   {name: "note", text}
//   {name: "similar", unticked}
// `draft` is the current word's unsaved analysis: null, {morphs, base}, or {text, token} once it is typed.
// `edge` is "inside" the list, "waiting" for more words, or "ended".

const ON_LIST = { name: "list" };

class DeskState {
  // `post` sends an edit, and returns its token.
  constructor(post) {
    Object.assign(this, { post, data: null, cards: new Map(), contexts: new Map(), ids: [], index: 0, caret: 0 });
    Object.assign(this, { mode: ON_LIST, draft: null, edge: "inside", message: "", offer: null });
    this.unconfirmed = []; // Edits that are shown already, but are not yet in the server's cards.
  }

  get first() { return this.index - (this.index % this.data.screenful); }
  get view() { return this.ids.slice(this.first, this.first + this.data.screenful); }
  get card() { return this.cardOf(this.ids[this.index]); }
  get morphs() { return this.draft?.morphs ?? fromWire(this.card.analyses[0]); }
  // What was typed for this word, and is not yet an analysis.
  get text() { return this.draft?.text ?? this.card?.typed; }
  get offers() { return (this.offer?.offers ?? []).filter(({ id }) => this.isOpen(id)); }
  get ticked() { return this.offers.filter(({ id }) => !this.mode.unticked?.includes(id)); }

  get alternatives() {
    const look = (morphs) => toWire(morphs).map((morph) => morph.slice(0, 3));
    return this.card.guesses.map(fromWire).filter((morphs) => !same(look(morphs), look(fromWire(this.card.analyses[0]))));
  }

  cardOf(id) {
    const changes = this.unconfirmed.filter((shown) => shown.id === id).map((shown) => shown.change);
    return this.cards.has(id) ? Object.assign({}, this.cards.get(id), ...changes) : undefined;
  }

  isOpen(id) {
    return (this.cardOf(id)?.status ?? "suggested") === "suggested";
  }

  // From the server

  // `attending` is whether the user is at the desk. Returns whether a new list has begun.
  update(data, attending) {
    const earlier = this.data;
    const fresh = data.listing !== earlier?.listing || data.gone.some((id) => this.ids.includes(id));
    if (fresh && earlier) this.leave();
    if (fresh) Object.assign(this, { ids: [], index: 0, edge: "inside" });
    this.data = data;
    this.forgetConfirmed();
    if (this.offer && data.undone > this.offer.revision) this.dropOffer();
    const holds = this.draft || (attending && earlier?.settled && data.settled && !this.mode.follows);
    const attended = holds && this.cards.get(this.ids[this.index]);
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
    if (!this.ids.length) {
      this.extend();
      this.placeCaret();
    }
    if (this.edge === "waiting" && data.upcoming.length && this.mode.name === "list" && !this.draft) this.moveTo(this.ids.length);
    return fresh;
  }

  onReply(edit, reply) {
    for (const shown of this.unconfirmed) if (shown.token === edit.token) shown.revision = reply.revision;
    this.forgetConfirmed();
    if (this.draft?.token === edit.token && reply.error) {
      this.draft = { text: this.draft.text };
      this.close();
      this.mode = { name: "type", before: this.mode.before ?? null, problem: reply.error };
    } else if (this.draft?.token === edit.token) {
      this.draft = null;
      if (this.mode.name === "type") this.moveTo(this.index + 1);
    } else if (isRefusedText(edit, reply)) this.post({ ...edit, left: true });
    else this.message = reply.error || reply.message || this.message;
    if (reply.offers.length && this.mode.name !== "similar") this.offer = { ...reply, word: this.cards.get(reply.fix.id)?.word };
    const undone = this.ids.indexOf(reply.ids[0]);
    if (undone >= 0 && !this.draft && this.mode.name === "list") Object.assign(this, { index: undone, mode: { name: "list", follows: true } });
  }

  forgetConfirmed() {
    this.unconfirmed = this.unconfirmed.filter(({ revision }) => !(revision <= this.data?.revision));
  }

  // The list

  extend() {
    const next = this.data.upcoming.filter((id) => !this.ids.includes(id) && !this.unconfirmed.some((shown) => shown.id === id));
    this.ids.push(...next.slice(0, this.data.screenful - (this.ids.length % this.data.screenful)));
  }

  moveTo(index) {
    this.leave();
    if (index >= this.ids.length) this.extend();
    // Typing can outrun the words that the server has proposed. The move is then made when more arrive.
    this.edge = index < this.ids.length ? "inside" : this.data.more ? "waiting" : "ended";
    this.index = Math.max(0, Math.min(index, this.ids.length - 1));
    this.placeCaret();
  }

  turn(screens) {
    this.moveTo(Math.max(0, this.first + screens * this.data.screenful));
  }

  select(id) {
    if (id !== this.ids[this.index]) this.moveTo(this.ids.indexOf(id));
  }

  placeCaret() {
    this.caret = this.card ? (cutsOf(this.morphs)[0] ?? this.card.firmStops[0]) : 0;
  }

  moveCaret(step) {
    const { firmStops, dir } = this.card;
    const stops = [...new Set([...firmStops.slice(0, -1), ...cutsOf(this.morphs)])].sort((a, b) => a - b);
    const onward = step > 0 === (dir === "ltr");
    this.caret = (onward ? stops.find((s) => s > this.caret) : stops.findLast((s) => s < this.caret)) ?? this.caret;
  }

  // Modes. Every way out of one, but for `cancel`, keeps what was typed in it.

  open(name) {
    // An analysis that is only text, or whose cuts are unknown, has no morphs to edit one by one.
    if (["gloss", "morphs"].includes(name) && (this.text || (this.card.uncut && !this.draft))) name = "type";
    if (name === this.mode.name || (name === "similar" && !this.offers.length)) return;
    this.close();
    this.mode = { name, ...({ note: { text: this.card.note }, similar: { unticked: [] } }[name] ?? { before: this.draft }) };
  }

  close() {
    const { name, text } = this.mode;
    if (name === "note" && text.trim() !== this.card.note) this.send({ op: "note", id: this.card.id, note: text }, { note: text.trim() });
    this.mode = ON_LIST;
  }

  cancel() {
    if (this.mode.name === "list") Object.assign(this, { draft: null, offer: null });
    if ("before" in this.mode) this.draft = this.mode.before;
    this.mode = ON_LIST;
  }

  // Editing

  // `base` is what the cuts are changed from, so that removing a cut and adding another is one move.
  setMorphs(morphs, base = morphs) {
    this.draft = same(morphs, fromWire(this.card.analyses[0])) ? null : { morphs, base };
  }

  toggleAt(at) {
    if (this.text) return this.open("type");
    this.close();
    if (!(at > 0 && at < this.card.stops.at(-1))) return;
    const [cuts, base] = [cutsOf(this.morphs), this.draft?.base ?? this.morphs];
    const changed = cuts.includes(at) ? cuts.filter((cut) => cut !== at) : [...cuts, at].sort((a, b) => a - b);
    this.setMorphs(recut(this.card, base, changed, this.data.known), base);
    this.caret = at;
  }

  changeMorph(index, change) {
    this.setMorphs(sided(this.card.word, this.morphs.map((morph, i) => (i === index ? { ...morph, ...change } : morph))));
  }

  takeAlternative(index) {
    if (this.text) return this.open("type");
    this.close();
    const underlying = (morph) => this.morphs.find((old) => same(old.spans, morph.spans))?.underlying || morph.underlying;
    const morphs = this.alternatives[index]?.map((morph) => ({ ...morph, underlying: underlying(morph) }));
    if (morphs) this.setMorphs(morphs);
  }

  // What the Type form shows.
  get fields() {
    const { card, morphs } = this;
    const [form, gloss] = this.draft || card.pending ? [formLine(card.word, morphs), glossLine(morphs)] : card.lines;
    return this.text ?? { form, gloss, add: false, underlying: !this.draft && Boolean(card.given) };
  }

  type(change) {
    this.draft = { text: { ...this.fields, ...change } };
  }

  writeNote(text) {
    this.mode = { ...this.mode, text };
  }

  tick(id, on) {
    this.mode = { ...this.mode, unticked: [...this.mode.unticked.filter((other) => other !== id), ...(on ? [] : [id])] };
  }

  // Saving

  // `change` is how the edit's word looks from now on.
  send(edit, change) {
    const token = this.post(edit);
    if (change) this.unconfirmed.push({ token, id: edit.id, change });
    for (const { id, status, analyses } of edit.items ?? []) {
      const shown = analyses.length ? analyses : (this.cards.get(id)?.guesses.slice(0, 1) ?? []);
      const recut = shown.length && !same(fromWire(shown[0]), fromWire(this.cardOf(id)?.analyses[0] ?? []));
      const looks = { ...(shown.length && { analyses: shown }), ...(recut && { pending: true, given: null, uncut: null }) };
      this.unconfirmed.push({ token, id, change: { status, confidence: null, typed: null, ...looks } });
    }
    this.message = "";
    return token;
  }

  decide(status, analyses = [toWire(this.morphs), ...this.card.analyses.slice(1)]) {
    const { card, draft, text } = this;
    const { how } = this.data;
    this.close();
    if (draft) this.dropOffer();
    if (text && status !== "suggested") {
      const sent = draft ? draft.token && status === "approved" : card.status === status;
      if (!sent) this.send({ op: "typed", id: card.id, ...text, status, how, left: true }, { status, confidence: null, typed: text });
    } else if (draft || card.status !== status || analyses.length < card.analyses.length) {
      this.send({ op: "decide", how, items: [{ id: card.id, status, analyses: status === "suggested" ? [] : analyses }] });
    }
    this.draft = null;
  }

  // As in a spreadsheet, leaving an edited word keeps the edit.
  leave() {
    this.close();
    if (this.draft) this.decide(this.card.status === "flagged" ? "flagged" : "approved");
  }

  // Text waits for the server, which alone can say whether it spells the word.
  approve() {
    if (this.mode.name === "similar") return this.approveMany(this.ticked.map(({ id, morphs }) => [id, morphs]), this.offer.fix);
    if (this.draft?.text) {
      this.open("type");
      this.dropOffer();
      const edit = { op: "typed", id: this.card.id, ...this.draft.text, how: this.data.how };
      this.draft = { ...this.draft, token: this.draft.token ?? this.send(edit) };
    } else {
      this.decide("approved");
      this.moveTo(this.index + 1);
    }
  }

  flag() {
    this.decide("flagged");
    this.moveTo(this.index + 1);
  }

  reset() {
    this.draft = null;
    this.decide("suggested");
    if (this.offer?.fix.id === this.card.id) this.dropOffer();
    this.mode = { name: "list", follows: true };
  }

  removeAnalysis(index) {
    if (this.text) return this.open("type");
    this.decide(this.card.status, [toWire(this.morphs), ...this.card.analyses.slice(1)].filter((_, i) => i !== index));
  }

  // In some sentences, approve one of the word's analyses as it is seen. With null for `which`, reopen theirs.
  inSentences(places, which) {
    if (this.text) return this.open("type");
    const analysis = which === null ? null : [toWire(this.morphs), ...this.card.analyses.slice(1)][which];
    this.leave();
    this.send({ op: "insentences", id: this.card.id, places, analysis });
  }

  approveMany(words, fix = null) {
    const items = words.filter(([id]) => this.isOpen(id)).map(([id, morphs]) => ({ id, status: "approved", analyses: [morphs] }));
    if (items.length) this.send({ op: "decide", how: "bulk", items, fix });
    this.dropOffer();
  }

  approveView() {
    this.leave();
    const flagged = this.view.filter((id) => this.cardOf(id).status === "flagged").length;
    this.approveMany(this.view.map((id) => [id, this.cardOf(id).analyses[0]]));
    if (flagged) this.message = `Flagged words are approved one by one, so ${flagged} stayed flagged.`;
    this.turn(1);
  }

  dropOffer() {
    this.offer = null;
    if (this.mode.name === "similar") this.mode = ON_LIST;
  }

  // Undo takes back the latest thing, which may be a draft. Redo has nothing to do after a new edit.
  step(undo) {
    this.close();
    this.dropOffer();
    if (!this.draft) this.send({ op: "step", undo });
    else if (undo) this.draft = null;
    else this.message = "There is nothing to redo.";
  }
}
