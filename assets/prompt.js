// A text box with a list of answers. While it is open the card stays, and the keys are its own.

import { el, fill } from "./dom.js";

const NONE = -1; // until something is typed or an arrow is pressed, Enter has no answer to take

// `offer(typed)` gives the answers, each `{text, words}`; `finish` gets the chosen one's text.
export function openPrompt(place, { words, offer, finish, close }) {
  const list = el(".options");
  let options = [];
  let chosen = NONE;

  function choose(text) {
    if (!text) return;
    finish(text);
    close();
  }

  function show(index) {
    options = offer(input.value.trim());
    chosen = index;
    fill(
      list,
      options.map(({ text, words: shown = text }, at) =>
        el("button", { "aria-pressed": String(at === chosen), onclick: () => choose(text) }, shown),
      ),
    );
  }

  function onkeydown(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Enter" && !event.isComposing) choose(options[chosen]?.text);
    else if (step && options.length) {
      show((Math.max(chosen, step < 0 ? 0 : NONE) + step + options.length) % options.length);
    }
  }

  const input = el("input", {
    "aria-label": words,
    placeholder: words,
    onkeydown,
    oninput: () => show(input.value.trim() ? 0 : NONE),
  });
  fill(place, input, list, el("button", { onclick: close }, "Cancel ", el("kbd", {}, "Esc")));
  show(NONE);
  input.focus();
}
