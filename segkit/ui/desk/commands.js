// What can be done at the desk. Each command has a key and, where it is not pointing, a button.

const COMMANDS = [
  { label: "Approve", shown: "Enter", keys: ["Enter"], primary: true, run: (state) => state.approve() },
  { label: "Flag", shown: "F", keys: ["f"], help: "Mark this word to ask a speaker", run: (state) => state.flag() },
  { label: "Gloss", shown: "G", keys: ["g"], help: "Edit the glosses. Tab goes to the next one.", run: (state) => state.open("gloss") },
  { label: "Type", shown: "T", keys: ["t"], help: "Type an analysis in Leipzig notation, or add a second one", run: (state) => state.open("type") },
  { label: "Morphs", shown: "M", keys: ["m"], help: "Set which morph is the stem, and underlying forms", run: (state) => state.open("morphs") },
  { label: "Note", shown: "N", keys: ["n"], run: (state) => state.open("note") },
  { label: "Reset", shown: "X", keys: ["x"], help: "Go back to the model's suggestion", run: (state) => state.reset() },
  { label: "Undo", shown: "Z", keys: ["z", "Ctrl+z"], anywhere: true, run: (state) => state.step(true) },
  { label: "Redo", shown: "Y", keys: ["y", "Ctrl+y", "Ctrl+Shift+z"], anywhere: true, run: (state) => state.step(false) },
  { label: "Approve all in view", shown: "⇧ Enter", keys: ["Shift+Enter"], run: (state) => state.approveView() },
  { keys: ["s"], run: (state) => state.open("similar") },
  { keys: [" ", "-"], run: (state) => state.toggleAt(state.caret) },
  { keys: ["ArrowLeft"], run: (state) => state.moveCaret(-1) },
  { keys: ["ArrowRight"], run: (state) => state.moveCaret(1) },
  { keys: ["ArrowUp"], run: (state) => state.moveTo(state.index - 1) },
  { keys: ["ArrowDown"], run: (state) => state.moveTo(state.index + 1) },
  { keys: ["PageUp"], run: (state) => state.turn(-1) },
  { keys: ["PageDown"], run: (state) => state.turn(1) },
  { keys: ["Escape"], run: (state) => state.cancel() },
  ...[1, 2, 3, 4, 5].map((n) => ({ keys: [`${n}`], run: (state) => state.takeAlternative(n - 1) })),
];

// On a Cyrillic, Arabic or AZERTY keyboard, a letter or digit command is found by the key's place.
function commandFor(event) {
  const place = event.code.match(/^(?:Key|Digit)(.)$/)?.[1];
  const typed = /^([a-z0-9]|\w\w+)$/i.test(event.key) && event.key !== "Process" ? event.key : (place ?? event.key);
  const shift = event.shiftKey && !/^\d$/.test(typed) ? "Shift+" : "";
  const name = (event.ctrlKey || event.metaKey ? "Ctrl+" : "") + shift + (typed.length === 1 ? typed.toLowerCase() : typed);
  return event.altKey ? undefined : COMMANDS.find((command) => command.keys.includes(name));
}
