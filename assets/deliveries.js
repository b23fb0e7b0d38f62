// Hands each download to the browser once the server has written it, or says why it cannot.

import { component, el, fill } from "./dom.js";

const ASK_MS = 200;
const notices = el(".deliveries");
const handled = new Set();

// What stands in the way, if anything does, once the file is no longer being written.
async function obstacle(address) {
  for (;;) {
    const answer = await fetch(`${address}/state`, { cache: "no-store" }).catch(() => null);
    if (!answer) return "The server cannot be reached.";
    if (answer.status >= 500) return `The server failed (${answer.status}). Its log says why.`;
    if (answer.status !== 202) return answer.text();
    await new Promise((resume) => setTimeout(resume, ASK_MS));
  }
}

async function deliver({ name, address, failure }) {
  const waiting = el("p.ncrt-text.info", { role: "status" }, `Writing ${name}…`);
  notices.append(waiting);
  failure ||= await obstacle(address);
  waiting.remove();
  if (!failure) return el("a", { href: address, download: name }).click();
  const close = el("button", { onclick: () => close.parentElement.remove() }, "Close");
  const words = `${name} was not downloaded. ${failure}`;
  notices.append(el("p.ncrt-text.error", { role: "alert" }, words, close));
}

export default component((root) => {
  fill(root, notices);
  return {
    update(downloads) {
      for (const [id, download] of Object.entries(downloads)) {
        if (!handled.has(id)) deliver(download);
        handled.add(id);
      }
    },
  };
});
