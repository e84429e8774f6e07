// Edits wait here until the server says that they are on disk. Each is also kept in localStorage under
// its own key, so that it outlasts a reload or a closed tab, and two tabs cannot overwrite each other's.
// An edit names its word by id and its cuts by offset.

const RESEND_MS = 2000;

// A browser may refuse storage. Edits are then kept in memory alone.
function stored(action) {
  try {
    return action(localStorage);
  } catch {
    return undefined;
  }
}

// Typed text that was refused, and that nobody is there to mend, is sent again to be kept in the word's note.
const isRefusedText = (edit, reply) => edit.op === "typed" && !edit.left && Boolean(reply.error);

class Outbox {
  constructor(project) {
    this.project = project;
    this.prefix = `segkit/${project}/`;
    this.trouble = "";
    this.transmit = null;
    this.onchange = null;
    this.inFlight = [];
    this.sentAt = 0;
    const left = stored((s) => Object.keys(s).filter((k) => k.startsWith(this.prefix)).sort().map((k) => JSON.parse(s[k])));
    this.waiting = left ?? [];
    this.count = 0;
    setInterval(() => Date.now() - this.sentAt >= RESEND_MS && this.flush(), RESEND_MS / 4);
  }

  post(edit) {
    const random = crypto.getRandomValues(new Uint32Array(1))[0].toString(36);
    const token = `${Date.now()}-${String(this.count++).padStart(6, "0")}-${random}`;
    this.waiting.push({ ...edit, token });
    stored((s) => s.setItem(this.prefix + token, JSON.stringify(this.waiting.at(-1))));
    if (!this.inFlight.length) this.flush();
    return token;
  }

  flush() {
    if (!this.waiting.length || !this.transmit) return;
    this.inFlight = [...this.waiting];
    this.sentAt = Date.now();
    this.transmit({ project: this.project, edits: this.inFlight, sentAt: this.sentAt });
  }

  receive(replies, trouble) {
    const answered = this.waiting.filter((edit) => replies[edit.token]);
    const open = (edit) => !replies[edit.token];
    this.waiting = this.waiting.filter(open);
    this.inFlight = this.inFlight.filter(open);
    this.trouble = trouble;
    for (const edit of answered) stored((s) => s.removeItem(this.prefix + edit.token));
    // Apart from this call, so that no fault in drawing can stop the saving.
    const answers = answered.map((edit) => [edit, replies[edit.token]]);
    if (this.onchange) queueMicrotask(() => this.onchange?.(answers));
    else for (const [edit, reply] of answers) if (isRefusedText(edit, reply)) this.post({ ...edit, left: true });
    if (!this.inFlight.length) this.flush();
  }
}

function outboxOf(project) {
  window.segkitOutboxes ??= {};
  return (window.segkitOutboxes[project] ??= new Outbox(project));
}
