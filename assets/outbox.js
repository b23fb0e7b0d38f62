// Decisions wait in localStorage until the server says that it has them, so a reload, a page
// switch or a dead server loses none. Every page mounts this. The server ignores repeats.

import { component, counted, el, fill } from "./dom.js";
import { isIdle } from "./idle.js";

const RESEND_MS = 4000;
const changes = new EventTarget();
let lastOrder = 0;

// One key for each decision, so that two tabs never overwrite each other's.
const prefix = (workspace) => `ncrt:${workspace}:`;

// Not randomUUID, which pages served over plain HTTP do not have.
const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

export function pending(workspace) {
  return Object.keys(localStorage)
    .filter((key) => key.startsWith(prefix(workspace)))
    .map((key) => JSON.parse(localStorage.getItem(key)))
    .filter(Boolean)
    .sort((first, second) => first.order - second.order);
}

export function post(workspace, operation) {
  lastOrder = Math.max(lastOrder + 1, Date.now());
  const stamped = { ...operation, id: newId(), order: lastOrder };
  localStorage.setItem(prefix(workspace) + stamped.id, JSON.stringify(stamped));
  changes.dispatchEvent(new Event("posted"));
  return stamped;
}

export default component((root, send) => {
  const badge = root.appendChild(el(".outbox", { role: "status" }));
  let workspace;
  let inFlight = null;
  let sentAt = 0;

  function flush() {
    if (!workspace) return;
    const batch = pending(workspace);
    document.body.classList.toggle("ncrt-unsaved", batch.length > 0);
    if (batch.length || sentAt) {
      fill(badge, batch.length ? `${counted(batch.length, "decision")} unsaved` : "All saved");
    }
    // One batch at a time: each makes the page run again, and a second would interrupt it.
    if (batch.length && (!inFlight || (Date.now() - sentAt > RESEND_MS && isIdle()))) {
      inFlight = batch.at(-1).id;
      sentAt = Date.now();
      send("batch", batch);
    }
  }

  const timer = setInterval(flush, 1000);
  changes.addEventListener("posted", flush);
  return {
    update(data) {
      workspace = data.workspace;
      for (const id of [...data.receipt.stored, ...Object.keys(data.receipt.refused)]) {
        localStorage.removeItem(prefix(workspace) + id);
        if (id === inFlight) inFlight = null;
      }
      flush();
    },
    stop() {
      clearInterval(timer);
      changes.removeEventListener("posted", flush);
    },
  };
});
