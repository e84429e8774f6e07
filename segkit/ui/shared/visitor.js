// Keeps the projects that this browser has opened, and its key if it was given one. Cookies would not do:
// they are sent to every port of an address, and another account may be listening on one.

const KEYRING = "segkit:keyring";

export default function ({ data, setStateValue }) {
  let ring = { key: "", projects: [] };
  try {
    ring = { ...ring, ...JSON.parse(localStorage.getItem(KEYRING)) };
    ring = { key: data.key || ring.key, projects: [...new Set([...ring.projects, ...data.opened])] };
    localStorage.setItem(KEYRING, JSON.stringify(ring));
  } catch {
    // A browser that refuses storage remembers for as long as its tab is open.
  }
  if (data.asking && JSON.stringify(ring) !== JSON.stringify(data.told)) setStateValue("ring", ring);
}
