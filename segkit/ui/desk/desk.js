// The review desk on the page: it passes keys and clicks to its state, and draws that.

const KEY_HELP = [["← →", "move"], ["Space", "or a click between letters cuts or joins"], ["↑ ↓", "word"], ["1–5", "other analysis"], ["Esc", "drop the edit"]];

class Desk {
  constructor(parent, project) {
    this.outbox = outboxOf(project);
    this.state = new DeskState((edit) => this.outbox.post(edit));
    this.parts = Object.fromEntries(["buttons", "progress", "saved", "list", "panel", "banner", "pager"].map((name) => [name, el(`div.${name}`)]));
    this.parts.glosses = el("datalist", { id: "glosses" });
    const { buttons, progress, saved, list, panel, banner, pager, glosses } = this.parts;
    saved.role = banner.role = "status";
    buttons.append(...COMMANDS.filter((c) => c.label).map((c) =>
      button(c.label, c.shown, () => this.run(c), { title: c.help ?? false, class: c.primary ? "action primary" : "action" })));
    this.root = el("div.desk", { tabindex: 0, role: "application", "aria-label": "Review desk", onkeydown: (event) => this.onKey(event) },
      el("div.top", null, buttons, saved),
      el("div.main", null, list, el("div.side", null, banner, panel)),
      el("div.bottom", null, el("div.keys", null, KEY_HELP.map(([key, use]) => el("span", null, el("kbd", null, key), ` ${use}`))), pager, progress), glosses);
    parent.querySelector(".desk")?.remove();
    parent.append(this.root);
    addEventListener("pagehide", () => this.state.leave());
  }

  get focused() { return this.root.getRootNode().activeElement; }
  get attended() { return this.root.matches(":focus-within"); }

  update(data, report) {
    this.report = report;
    this.outbox.onchange = (answers) => this.act((state) => answers.forEach(([edit, reply]) => state.onReply(edit, reply)));
    const fresh = this.act((state) => state.update(data, this.attended));
    this.root.dataset.listing = data.listing;
    const typing = document.activeElement?.matches("[type=search], [data-testid=stPopoverBody] *");
    if (fresh && !typing) this.root.focus({ preventScroll: true });
  }

  // Every change of the state goes through here, so that the page and the focus always follow it.
  act(change) {
    const { state } = this;
    const [before, attended] = [state.mode, this.attended];
    const outcome = change(state);
    if (!state.data) return outcome;
    const { name } = state.mode;
    const entered = name !== before.name;
    if (entered && name === "list" && attended) this.root.focus({ preventScroll: true });
    this.draw();
    if (entered && FORMS[name]) this.parts.panel.querySelector(name === "similar" ? "[type=submit]" : "input, select").focus({ preventScroll: true });
    // Redrawing can remove the element that had the focus.
    if (attended && !this.attended) this.root.focus({ preventScroll: true });
    this.reportPlace(state.mode.follows && !before.follows);
    return outcome;
  }

  // With `again`, it is sent though nothing moved, which asks for the latest suggestions.
  reportPlace(again) {
    const { data, view, ids } = this.state;
    const place = { listing: data.listing, view, seen: [...ids] };
    const unheard = !same(view, data.view) && Date.now() - this.reported?.at > RESEND_MS;
    if (again || unheard || !same(place, this.reported?.place)) {
      this.reported = { place, at: Date.now() };
      this.report({ ...place, at: this.reported.at });
    }
  }

  run(command) {
    if (!this.attended || this.focused.matches(".top *")) this.root.focus({ preventScroll: true });
    if (this.state.card || command.anywhere) this.act((state) => command.run(state));
    if (command.label === "Gloss" && this.state.card) this.focusGloss();
  }

  focusGloss(index) {
    const { mode, morphs, caret } = this.state;
    if (mode.name !== "gloss") return;
    const near = (piecesOf(morphs).find((piece) => piece.end > caret) ?? piecesOf(morphs).at(-1)).morph;
    const input = this.parts.list.querySelector(`input[data-morph="${index ?? morphs.indexOf(near)}"]`);
    input.focus();
    input.select();
  }

  offerGlosses(card, morph) {
    const { known } = this.state.data;
    const own = known.filter(([form]) => form === formOf(card.word, morph).toLowerCase());
    const glosses = [...own.map((each) => each[2]), ...card.features, ...known.map((each) => each[2])];
    const offered = morph.kind === "stem" ? [...card.meanings, card.lemma] : glosses;
    this.parts.glosses.replaceChildren(...[...new Set(offered)].filter(Boolean).map((value) => el("option", { value })));
  }

  onKey(event) {
    event.stopPropagation(); // Streamlit has its own uses for R and C.
    const target = event.composedPath()[0];
    if (event.isComposing && target !== this.root) return;
    if (target.matches("form *, input")) {
      if (event.key === "Escape") this.act((state) => state.cancel());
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
    if (event.key === "Enter") this.act((state) => state.close());
    if (event.key !== "Tab") return;
    event.preventDefault();
    const all = [...this.parts.list.querySelectorAll("input.gloss")];
    const next = all.at((all.indexOf(input) + (event.shiftKey ? -1 : 1)) % all.length);
    next.focus();
    next.select();
  }

  draw() {
    const { state, parts } = this;
    const { card, view, mode, draft, data } = state;
    parts.list.style.setProperty("--rows", data.screenful);
    while (parts.list.children.length > view.length) parts.list.lastChild.remove();
    view.forEach((id, i) => {
      const row = parts.list.children[i] ?? parts.list.appendChild(el("div"));
      const [shown, current] = [state.cardOf(id), id === card.id];
      row.className = `row ${shown.status}${current ? " current" : ""}`;
      row.dataset.word = shown.word;
      row.onclick = () => this.act(() => state.select(id));
      if (current && row.contains(this.focused) && this.focused.matches("input")) row.signature = null;
      else patch(row, [shown, current && [draft, state.caret]], () => drawRow(this, shown, current));
    });
    if (FORMS[mode.name]) {
      patch(parts.panel, [mode.name, card.id], () => FORMS[mode.name](this, card));
      refreshForm(parts.panel, state);
    } else patch(parts.panel, [card, state.contexts.get(card?.id)], () => (card ? drawEvidence(this, card) : []));
    this.drawFrame();
  }

  drawFrame() {
    const { state, outbox } = this;
    const { buttons, saved, banner, pager, progress } = this.parts;
    const { card, view, mode, draft, data, message, edge, offer, offers, first } = state;
    const open = view.filter((id) => state.isOpen(id)).length;
    buttons.lastChild.firstChild.data = `Approve ${open} in view`;
    const [waiting, editing] = [outbox.waiting.length, draft || FORMS[mode.name]];
    saved.className = waiting || editing ? "saved not" : "saved";
    saved.textContent = waiting ? `${waiting} not saved yet` : draft && card.status !== "flagged" ? "Leaving approves it" : editing ? "Editing" : "✓ Saved";
    const trouble = waiting > 0 && outbox.trouble;
    const fitting = mode.name !== "similar" && offers.length > 0 && offer.fitting - offer.offers.length + offers.length;
    patch(banner, [trouble, message, edge, fitting && [offer.word, fitting], view.length || data.whenEmpty], () => [
      trouble && el("p.problem", null, `${trouble} segkit keeps trying.`),
      message && el("p", { dir: "auto" }, message),
      !view.length ? el("p", null, data.whenEmpty) : edge === "ended" && el("p", null, "That was the last word in this list."),
      fitting && el("p.offer", null, el("span", null, "Your fix to ", el("bdi", null, offer.word), ` fits ${plural(fitting, "more word")}.`),
        button("Preview", "S", () => this.act(() => state.open("similar")))),
    ]);
    patch(pager, [first > 0], () => [
      button("‹ Back", "", () => this.act(() => state.turn(-1)), { title: "Page Up", disabled: first === 0 }),
      button("Next ›", "", () => this.act(() => state.turn(1)), { title: "Page Down" }),
    ]);
    const { approved, flagged, total } = data.tally;
    patch(progress, data.tally, () => [
      el("span.meter", { style: `--done: ${(100 * approved) / total}%` }),
      `${approved.toLocaleString("en")} of ${total.toLocaleString("en")} approved${flagged ? ` · ${flagged} flagged` : ""}`,
    ]);
  }
}

export default function ({ parentElement, data, setStateValue }) {
  const desk = (parentElement.desk ??= new Desk(parentElement, data.project));
  desk.update(data, (place) => setStateValue("place", place));
  return () => {
    desk.state.leave();
    desk.outbox.onchange = null;
  };
}
