// The review screen. Every key acts on the card that is on screen, and shows the next at once.

import { evidence, headline } from "./card.js";
import { component, counted, el, fill } from "./dom.js";
import { openPrompt } from "./prompt.js";
import { Queue } from "./queue.js";

const DIGITS = 9;
const ALIASES = { arrowright: "s", arrowleft: "b" };

export default component((root, send) => {
  const [head, actions, digits, prompt, body] = [
    ".head",
    ".actions",
    ".digits",
    ".prompt",
    "div",
  ].map((spec) => el(spec));
  const said = el(".said", { role: "status" });
  const bench = el(".workbench.panel", {}, head, actions, digits, prompt, body);
  root.append(bench);
  const style = getComputedStyle(root);
  const coined = []; // labels made up here, until the server lists them
  let queue;
  let leftOut = new Set();
  let shownKey;
  let confirming = null; // a decision that would halve a class, until it is repeated
  let drawn;

  const labels = () => [...new Set([...queue.data.labels, ...coined])];
  const noun = () => (queue.data.how === "group" ? "group" : "row");
  const nameOf = (card) => `${noun()} ${card.key}`;

  function decide(kind, label = null, note = "") {
    const card = queue.current;
    const leaves = kind === "drop" || (label !== null && label !== card.label);
    if (card.halves && leaves && confirming !== `${kind} ${label}`) {
      confirming = `${kind} ${label}`;
      return;
    }
    // An answer in a spot check must not take back an earlier correction.
    if (queue.data.how === "spot check" && label === null && kind !== "note") label = card.label;
    const words = `${kind}${label && kind !== "keep" ? ` as ${label}` : ""}, ${nameOf(card)}`;
    const about = noun() === "group" ? `${nameOf(card)}: ${card.summary}` : "";
    queue.decide({ kind, label, note, about, words, without: [...leftOut] });
    fill(said, `Last: ${words}`);
  }

  function closePrompt() {
    fill(prompt);
    render();
  }

  const ask = (words, offer, finish) =>
    openPrompt(prompt, { words, offer, finish, close: closePrompt });

  function searchLabels(typed) {
    const folded = typed.toLowerCase();
    const rank = (text) =>
      text.toLowerCase() === folded ? -1 : text.toLowerCase().indexOf(folded);
    const found = labels().filter((text) => text.toLowerCase().includes(folded));
    return found
      .sort((first, second) => rank(first) - rank(second))
      .slice(0, 30)
      .map((text) => ({ text }));
  }

  function coin(typed) {
    const known = labels().find((text) => text.toLowerCase() === typed.toLowerCase());
    if (!known) coined.push(typed);
    decide("relabel", known ?? typed);
  }

  const typedOnly = (words) => (text) => (text ? [{ text, words }] : []);

  function toggleHelp() {
    if (prompt.firstChild) return fill(prompt);
    const line = (key, words) => el("div", {}, el("kbd", {}, key), " ", words);
    return fill(
      prompt,
      el(
        ".help",
        {},
        commands().map(({ key, help }) => line(key.toUpperCase(), help)),
        line("1–9", "Relabel as that class"),
      ),
    );
  }

  function commands() {
    const card = queue.current;
    const { how } = queue.data;
    const { undo, redo } = queue.stacks;
    const blind = how === "spot check";
    const doubted = !blind && card?.status !== "clean" && card?.proposal !== card?.label;
    const tell = (verb, entry) => fill(said, `${verb}: ${entry.words}`);
    return [
      !blind && {
        key: "a",
        // It names the label, or "Accept" could be taken for accepting the present one.
        words: card?.proposal ? `${doubted ? "Accept" : "Change to"} ${card.proposal}` : "Accept",
        help: "Accept the proposed label",
        when: card?.proposal,
        primary: doubted,
        run: () => decide("accept", card.proposal),
      },
      {
        key: "k",
        words: blind ? "Label is right" : "Keep",
        help: "Keep the label",
        when: card,
        primary: !doubted,
        run: () => decide("keep"),
      },
      {
        key: "r",
        words: "Relabel",
        help: "Relabel: type to search, then Enter",
        when: card,
        run: () =>
          ask("Type to search the labels", searchLabels, (text) => decide("relabel", text)),
      },
      {
        key: "n",
        words: "New label",
        help: "Give a label that the table does not have yet",
        when: card,
        run: () => ask("Name the new label", typedOnly("Use this label"), coin),
      },
      {
        key: "u",
        words: "Unsure",
        help: "Mark as unsure; the label stays",
        when: card,
        run: () => decide("unsure"),
      },
      {
        key: "d",
        words: "Drop",
        help: "Leave out of the export",
        when: card,
        run: () => decide("drop"),
      },
      {
        key: "c",
        words: "Note",
        help: "Add a note; it decides nothing",
        when: card,
        run: () =>
          ask("Your note", typedOnly("Save the note"), (text) => decide("note", null, text)),
      },
      how === "group" && {
        key: "x",
        words: "Split",
        help: "Split the group in two",
        when: card?.splittable && !queue.decisionOn(card),
        run: () => queue.splitCurrent(),
      },
      how === "group" && {
        key: "o",
        words: "Open",
        help: "List its rows, filter them, or make a rule",
        when: card,
        run: () => send("open", card.key),
      },
      {
        key: "b",
        words: "Back",
        help: "Back to the one before (also ←)",
        when: queue.trail.length,
        run: () => queue.back(),
      },
      {
        key: "s",
        words: "Skip",
        help: "Skip for now (also →)",
        when: card,
        run: () => queue.skip(),
      },
      {
        key: "z",
        words: "Undo",
        help: "Undo the last action",
        when: undo.length,
        run: () => tell("Undone", queue.undo()),
      },
      {
        key: "y",
        words: "Redo",
        help: "Redo what was undone",
        when: redo.length,
        run: () => tell("Redone", queue.redo()),
      },
      { key: "?", words: "Keys", help: "Show or hide this list", when: true, run: toggleHelp },
    ].filter(Boolean);
  }

  const relabellings = () =>
    labels()
      .slice(0, DIGITS)
      .map((label, place) => ({
        key: String(place + 1),
        words: label,
        when: queue.current,
        run: () => decide("relabel", label),
      }));

  function perform(key) {
    const command = [...commands(), ...relabellings()].find((entry) => entry.key === key);
    if (!command?.when) return Boolean(command);
    const asked = confirming;
    if (key !== "?") fill(prompt);
    command.run();
    if (confirming === asked) confirming = null;
    render();
    return true;
  }

  // Buttons are kept rather than rebuilt, so that a click or the focus survives new data.
  function showButtons(row, entries) {
    if (row.children.length !== entries.length) {
      fill(
        row,
        entries.map(({ key }) =>
          el(
            "button",
            { "data-key": key, onclick: () => perform(key) },
            el("span"),
            " ",
            el("kbd", {}, key.toUpperCase()),
          ),
        ),
      );
    }
    entries.forEach(({ words, help, when, primary }, place) => {
      const button = row.children[place];
      Object.assign(button, { disabled: !when, title: help ?? `Relabel as ${words}` });
      button.classList.toggle("primary", Boolean(primary));
      button.firstChild.textContent = words;
    });
  }

  function cautions(card) {
    const earlier = queue.decisionOn(card);
    const halving = `This takes half or more of the rows of ${card.halves}. Do it again to confirm.`;
    return [
      earlier && el(".ncrt-text.info", {}, `Decided: ${earlier.words}. Decide again to change it.`),
      confirming && el(".ncrt-text.warning", { role: "alert" }, halving),
    ];
  }

  function nothing() {
    if (queue.awaited || queue.remaining > 0)
      return el(".verdict.busy", {}, `Fetching the next ${noun()}…`);
    const again = () => (queue.startOver(), render());
    return el(
      ".verdict",
      {},
      queue.data.how === "spot check"
        ? "The sample is checked. "
        : `No more ${noun()}s to review here. `,
      queue.data.how === "row" &&
        el("span.quiet", {}, "Errors that come in blocks show under Groups. "),
      queue.passed.size > 0 && el("button", { onclick: again }, "Go through the skipped ones"),
    );
  }

  function render() {
    const card = queue.current;
    if (card?.key !== shownKey) [shownKey, leftOut, confirming] = [card?.key, new Set(), null];
    bench.dataset.key = card?.key ?? "";
    const progress = el(
      ".progress",
      {},
      el("div", {}, el("b", {}, counted(queue.remaining, noun())), " to go"),
      said,
    );
    fill(
      head,
      card ? el("div", {}, headline(card, noun(), leftOut), cautions(card)) : nothing(),
      progress,
    );
    showButtons(actions, commands());
    showButtons(digits, relabellings());
    const content = JSON.stringify(card);
    if (content === drawn) return;
    drawn = content;
    const onToggle = (rows, included) => {
      rows.forEach((row) => (included ? leftOut.delete(row) : leftOut.add(row)));
      render();
    };
    fill(body, card && evidence(card, queue.data, { leftOut, onToggle, style }));
  }

  function onKey(event) {
    if (event.key === "Escape" && prompt.firstChild) return closePrompt();
    const typing = event.target.closest?.(
      "input:not([type=checkbox]), textarea, select, [role=grid], canvas",
    );
    const covered = document.querySelector("[role=dialog]");
    if (typing || covered || event.altKey || !queue) return;
    let key = ALIASES[event.key.toLowerCase()] ?? event.key.toLowerCase();
    if (event.ctrlKey || event.metaKey) key = { z: event.shiftKey ? "y" : "z", y: "y" }[key];
    // A held key would decide rows that nobody had time to see.
    if (!event.repeat && perform(key)) {
      event.preventDefault();
      event.stopPropagation();
    }
  }

  window.addEventListener("keydown", onKey, true);
  return {
    update(data) {
      if (queue?.data.queue === data.queue) queue.update(data);
      else {
        queue?.stop();
        queue = new Queue(data, (position) => send("position", position));
        queue.resetServer();
        [prompt, actions, digits].forEach((part) => fill(part));
      }
      render();
    },
    stop() {
      queue?.stop();
      window.removeEventListener("keydown", onKey, true);
    },
  };
});
