// The review screen. Every key acts on the card that is on screen, and shows the next at once.

import { evidence, headline } from "./card.js";
import { component, counted, el, fill, listed } from "./dom.js";
import { OWN_LABEL, labelBoxes } from "./finding.js";
import { openPrompt } from "./prompt.js";
import { Queue } from "./queue.js";
import { createRanking } from "./ranking.js";

const DIGITS = 9;
const GLANCE_MS = 400; // a key this soon after a card changed by itself was meant for the old one
const ALIASES = { arrowright: "s", arrowleft: "b" };

// The action that the evidence speaks for, if it speaks for one.
function favouredKey({ finding, proposal, status }, how) {
  if (finding) return finding.is_strong && (proposal ? "a" : "n");
  if (proposal && status !== "clean") return "a";
  return how !== "group" && "k";
}

function acceptWords(card, isFavoured) {
  if (!card?.proposal) return "No change proposed";
  if (card.finding && card.proposal.includes(OWN_LABEL)) return "Mark as attempted";
  return `${isFavoured ? "Accept" : "Change to"} ${card.proposal}`;
}

export default component((root, send) => {
  const [head, boxes, actions, digits, moves, prompt, body] = [
    ".head",
    ".label-boxes",
    ".actions",
    ".digits",
    ".moves",
    ".prompt",
    "div",
  ].map((spec) => el(spec));
  const said = el(".said", { role: "status" });
  const secondRow = el(".second-row", {}, digits, moves);
  const bench = el(".workbench.panel", {}, head, boxes, actions, secondRow, prompt, body);
  const askFor = (wish) => send("ask", { ...wish, scan: queue.data.stamp.scan });
  const ranking = createRanking({
    onSort: (...order) => move(() => queue.sort(...order)),
    onJump: (key) => move(() => queue.jump(key)),
    onDecide: (kind, numbers) => {
      const ticked = numbers.map((number) => ({ number, ...queue.untickedOn(String(number)) }));
      askFor({ kind, ticked });
    },
  });
  root.append(ranking.node, bench);
  const style = getComputedStyle(root);
  const coined = []; // labels made up here, until the server lists them
  let queue;
  let shownKey;
  let confirming = null; // `{words, run}`: a far-reaching step, until it is confirmed
  let drawn;
  let heldBack = null; // a new queue, while a prompt is open
  let deafUntil = 0;

  const isAsking = () => Boolean(prompt.querySelector("input"));
  const labels = () => [...new Set([...queue.data.labels, ...coined])];
  const noun = () => (queue.data.how === "group" ? "group" : "row");
  const isFinding = (card) => noun() === "group" && Boolean(card?.finding);
  const nameOf = (card) => `${isFinding(card) ? "finding" : noun()} ${card.key}`;
  const isSame = (card, other) => card?.key === other?.key && card?.size === other?.size;

  function decide(kind, label = null, note = "") {
    const card = queue.current;
    if (kind === "relabel" && label === card.label && noun() === "row") return decide("keep");
    const leaves = kind === "drop" || (label !== null && label !== card.label);
    // The label on screen is the one that stays, even if an earlier decision put it there.
    const stays = noun() === "row" && kind !== "note" ? card.label : null;
    const extent = noun() === "group" ? `, ${counted(queue.rows, "row")}` : "";
    const words = `${kind}${label ? ` as ${label}` : ""}, ${nameOf(card)}${extent}`;
    const summary = card.finding?.summary ?? card.summary;
    const about = noun() === "group" ? `${nameOf(card)}: ${summary}` : "";
    const run = () => queue.decide({ kind, label: label ?? stays, note, about, words });
    const halved = card.halves.filter((name) => !queue.labelsLeftOut.has(name));
    const halving = `This takes half or more of the rows of ${listed(halved)}.`;
    if (halved.length && leaves) confirming = { words: halving, run };
    else run();
  }

  function reverse(how) {
    const entry = queue.reversible[how];
    const run = () => {
      queue[how](entry);
      fill(said, `${how === "undo" ? "Undone" : "Redone"}: ${entry.words}`);
    };
    const words = `This would ${how} an action that is not on this screen: ${entry.words}.`;
    if (queue.canShow(entry)) run();
    else confirming = { words, run };
  }

  function move(step) {
    step();
    closePrompt();
  }

  function closePrompt() {
    fill(prompt);
    if (heldBack) receive(heldBack);
    else render();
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
    const { undo, redo } = queue.reversible;
    const blind = how === "spot check";
    const { finding } = card ?? {};
    const favoured = card && favouredKey(card, how);
    const hasRows = card && queue.rows > 0;
    // These two share a button's place, but not a key: a run of A must stop where proposals do.
    return [
      !blind && {
        key: "l",
        words: `Change to ${card?.lookalike ?? ""}`,
        help: "Where nothing is proposed: relabel as the class that it is compared with",
        when: hasRows && card.lookalike,
        hidden: !card?.lookalike,
        run: () => decide("relabel", card.lookalike),
      },
      !blind && {
        key: "a",
        // It names the label, or "Accept" could be taken for accepting the present one.
        words: acceptWords(card, favoured === "a"),
        hidden: Boolean(card?.lookalike),
        help: "Accept the proposed label",
        when: hasRows && card.proposal,
        run: () => decide("accept", card.proposal),
      },
      {
        key: "k",
        words: blind ? "Label is right" : "Keep",
        help: "Keep the label",
        when: hasRows,
        run: () => decide("keep"),
      },
      {
        key: "r",
        words: "Relabel",
        help: "Relabel: type to search, then Enter",
        when: hasRows,
        run: () =>
          ask("Type to search the labels", searchLabels, (text) => decide("relabel", text)),
      },
      {
        key: "n",
        words: "New label",
        help: "Give a label that the table does not have yet",
        when: hasRows,
        run: () => ask("Name the new label", typedOnly("Use this label"), coin),
      },
      {
        key: "u",
        words: "Unsure",
        help: "Mark as unsure; the label stays",
        when: hasRows,
        run: () => decide("unsure"),
      },
      {
        key: "d",
        words: "Drop",
        help: "Leave out of the export",
        when: hasRows,
        run: () => decide("drop"),
      },
      {
        key: "c",
        words: "Note",
        help: "Add a note; it decides nothing",
        when: hasRows,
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
        help: "List its rows, and filter them",
        when: card,
        run: () => askFor({ open: card.key }),
      },
      how === "group" && {
        key: "e",
        words: "Edit as rule",
        help: "Open it as a rule, to change its conditions first",
        when: hasRows,
        run: () => askFor({ rule: card.key, without_labels: [...queue.labelsLeftOut] }),
      },
      how === "row" && {
        key: "f",
        words: "Go to the finding",
        help: "For a row in a finding: decide all of its rows at once",
        when: finding,
        hidden: !finding,
        run: () => askFor({ finding: finding.number }),
      },
      !blind && {
        key: "m",
        words: `Make ${finding?.alternative ?? ""}`,
        help: "For a failed attack: count it as benign",
        when: hasRows && finding?.alternative,
        hidden: !finding?.alternative,
        run: () => decide("relabel", finding.alternative),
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
        help: blind ? "Undo your last answer" : "Undo your last action",
        when: undo,
        run: () => reverse("undo"),
      },
      {
        key: "y",
        words: "Redo",
        help: "Redo what was undone",
        when: redo,
        run: () => reverse("redo"),
      },
      { key: "?", words: "Keys", help: "Show or hide this list", when: true, run: toggleHelp },
    ]
      .filter(Boolean)
      .map((command) => ({ ...command, primary: command.key === favoured }));
  }

  const relabellings = () =>
    labels()
      .slice(0, DIGITS)
      .map((label, place) => ({
        key: String(place + 1),
        words: label,
        when: queue.current && queue.rows > 0,
        run: () => decide("relabel", label),
      }));

  function perform(key) {
    const confirm = { key: "enter", when: true, run: confirming?.run };
    const offered = [...commands(), ...relabellings(), ...(confirming ? [confirm] : [])];
    const command = offered.find((entry) => entry.key === key);
    if (!command?.when) return Boolean(command);
    confirming = null;
    fill(said);
    if (key !== "?") fill(prompt);
    command.run();
    if (heldBack && !isAsking()) receive(heldBack);
    else render();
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
    entries.forEach(({ words, help, when, primary, hidden = false }, place) => {
      const button = row.children[place];
      Object.assign(button, { hidden, disabled: !when, title: help ?? `Relabel as ${words}` });
      button.classList.toggle("primary", Boolean(primary));
      button.firstChild.textContent = words;
    });
  }

  function cautions(card) {
    const earlier = card && queue.decisionOn(card);
    const confirm = el(
      "button",
      { onclick: () => perform("enter") },
      "Go ahead ",
      el("kbd", {}, "Enter"),
    );
    return [
      earlier && el(".ncrt-text.info", {}, `Decided: ${earlier.words}. Decide again to change it.`),
      confirming && el(".ncrt-text.warning", { role: "alert" }, `${confirming.words} `, confirm),
    ];
  }

  function nothing() {
    if (queue.awaited || queue.remaining > 0)
      return el(".verdict.busy", {}, `Fetching the next ${noun()}…`);
    const again = () => (queue.startOver(), render());
    return el(
      ".verdict",
      {},
      `No more ${noun()}s to review here. `,
      queue.data.how === "row" &&
        el("span.quiet", {}, "Errors that come in blocks show under Findings. "),
      queue.passed.size > 0 && el("button", { onclick: again }, "Go through the skipped ones"),
    );
  }

  function toGo() {
    const open = queue.data.lines?.filter(({ is_strong, waiting }) => is_strong && waiting);
    if (!queue.data.lines?.some(({ is_strong }) => is_strong)) {
      return [el("b", {}, counted(queue.remaining, noun())), " to go"];
    }
    if (!open.length) return el("b", {}, "Every strong finding is decided");
    return [el("b", {}, counted(open.length, "strong finding")), " to go"];
  }

  function render() {
    const card = queue.current;
    if (card?.key !== shownKey) [shownKey, confirming] = [card?.key, null];
    const leftOut = card && queue.leftOut;
    const { undo } = queue.reversible;
    bench.dataset.key = card?.key ?? "";
    ranking.show(queue.data, card?.key);
    const progress = el(
      ".progress",
      {},
      el("div", {}, toGo()),
      isFinding(card) &&
        queue.rows < card.size &&
        el("div", {}, `${counted(queue.rows, "row")} ticked`),
      said,
      undo && el(".said.undoes", {}, `Undo takes back: ${undo.words}`),
    );
    const about = card ? headline(card, noun(), queue.rows, queue.notes) : nothing();
    fill(head, el("div", {}, about, cautions(card)), progress);
    // Room for any label, so that the other buttons stay put from card to card.
    actions.style.setProperty("--longest", Math.max(...labels().map(({ length }) => length)));
    const offered = commands();
    const firstMove = offered.findIndex(({ key }) => key === "b");
    showButtons(actions, offered.slice(0, firstMove));
    showButtons(moves, offered.slice(firstMove));
    showButtons(digits, relabellings());
    const content = JSON.stringify(card);
    if (content === drawn) return;
    drawn = content;
    const onToggle = (rows, included) => {
      rows.forEach((row) => (included ? leftOut.delete(row) : leftOut.add(row)));
      render();
    };
    fill(boxes, isFinding(card) && labelBoxes(card.finding, queue.labelsLeftOut, render));
    fill(body, card && evidence(card, queue.data, { leftOut, onToggle, style }));
  }

  function onKey(event) {
    if (event.key === "Escape" && prompt.firstChild) return closePrompt();
    const typing = event.target.closest?.(
      "input:not([type=checkbox]), textarea, select, [role=grid], canvas",
    );
    const covered = document.querySelector("[role=dialog]");
    if (typing || covered || event.altKey || !queue || performance.now() < deafUntil) return;
    let key = ALIASES[event.key.toLowerCase()] ?? event.key.toLowerCase();
    if (event.ctrlKey || event.metaKey) key = { z: event.shiftKey ? "y" : "z", y: "y" }[key];
    // A held key would decide rows that nobody had time to see.
    if (!event.repeat && perform(key)) {
      event.preventDefault();
      event.stopPropagation();
    }
  }

  // The queue starts afresh when something outside it changes, perhaps in another tab.
  function receive(data) {
    heldBack = null;
    const [old, shown] = [queue, queue?.current];
    const isSameKind = old?.data.how === data.how;
    if (queue?.data.queue === data.queue) queue.update(data);
    else if (isAsking()) heldBack = data;
    else {
      const keysHold = isSameKind && (noun() === "row" || old.data.stamp.scan === data.stamp.scan);
      old?.stop();
      queue = new Queue(data, (position) => send("position", position), keysHold && shown?.key);
      if (keysHold && shown && isSame(shown, queue.current)) {
        queue.unticked.set(shown.key, old.leftOut);
        queue.untickedLabels.set(shown.key, old.labelsLeftOut);
      }
      [shownKey, drawn] = [null, null];
      [prompt, actions, digits, said].forEach((part) => fill(part));
    }
    if (isSameKind && shown && !isSame(shown, queue.current)) {
      [deafUntil, confirming] = [performance.now() + GLANCE_MS, null];
    }
    render();
  }

  window.addEventListener("keydown", onKey, true);
  return {
    update: receive,
    stop() {
      queue?.stop();
      window.removeEventListener("keydown", onKey, true);
    },
  };
});
