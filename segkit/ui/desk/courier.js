// Connects the open project's outbox to the server.

export default function ({ data, setStateValue }) {
  for (const other of Object.values(window.segkitOutboxes ?? {})) other.transmit = null;
  const outbox = outboxOf(data.project);
  outbox.transmit = (value) => setStateValue("outbox", value);
  outbox.receive(data.replies, data.trouble);
}
