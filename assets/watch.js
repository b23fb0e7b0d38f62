// Keeps a line up to date by asking the server, and has the page run again when it is outdated.

import { component, el, fill } from "./dom.js";
import { isIdle } from "./idle.js";

// Streamlit takes up to this long to tell the server of a click or a key.
const INPUT_MS = 500;
let lastInput = 0;
for (const type of ["pointerdown", "pointerup", "keydown"]) {
  addEventListener(type, () => (lastInput = performance.now()), true);
}

// A run would cut short the one that the user began, and close their dialog.
const disturbs = (askedAt) =>
  lastInput > askedAt - INPUT_MS || !isIdle() || document.querySelector("[data-testid=stDialog]");

export default component((root, send) => {
  const words = el("p");
  const bar = el("progress");
  fill(root, words, bar).classList.add("live");
  let watch;
  let timer;

  function draw(line) {
    fill(words, line.words).className = `ncrt-text ${line.tone}`;
    bar.hidden = line.share === null;
    bar.value = line.share ?? 0;
  }

  async function ask() {
    const [asked, askedAt] = [watch, performance.now()];
    const answer = await fetch(asked.address, { cache: "no-store" }).catch(() => null);
    const line = answer?.status === 200 && (await answer.json().catch(() => null));
    if (asked !== watch) return;
    if (answer?.status === 403) return location.reload(); // the sign-in has ended
    if (line) draw(line);
    if (line?.outdated && !disturbs(askedAt)) send("run", true);
    timer = setTimeout(ask, 1000 * watch.seconds);
  }

  function stop() {
    clearTimeout(timer);
    watch = null;
  }

  return {
    update(data) {
      stop();
      watch = data;
      draw(data.line);
      timer = setTimeout(ask, 1000 * watch.seconds);
    },
    stop,
  };
});
