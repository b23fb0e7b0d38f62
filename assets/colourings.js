// The ways to colour the map.

import { percent } from "./dom.js";
import { CLASS_COLOURS, classColour, colourOf } from "./plotting.js";
import { MAP_STATUSES } from "./triage.js";

const DECISION_COLOURS = {
  accept: "#009e73",
  keep: "#56b4e9",
  relabel: "#e69f00",
  unsure: "#cc79a7",
  drop: "#8866cc",
};
const SUSPICION = [
  [0.1, null],
  [0.3, "#f2c14e"],
  [0.6, "#f08a24"],
  [0.9, "#e4611a"],
  [2, "#b81d3c"],
];

export function colouringsOf({ preview, state }) {
  if (!preview.judged) return ["group", "decision"];
  const finding = state.findings.length ? ["finding"] : [];
  return ["status", ...finding, "given label", "proposed label", "suspicion", "decision"];
}

// From blue to yellow, and clear of both themes' backgrounds.
const ramp = (share) => `hsl(${250 - 205 * share}, 70%, ${55 - 10 * share}%)`;

export function byColumn({ names, ordered, of_row }, node) {
  const entries = names.map((word, place) => ({
    word,
    colour: ordered ? ramp(place / Math.max(names.length - 2, 1)) : classColour(place),
  }));
  Object.assign(entries.at(-1), { colour: colourOf(node, "clean"), faint: true });
  return { entries, of: (point) => of_row[point] };
}

// Each gives the legend's entries, in drawing order, and a drawn row's place among them.
export function colouring(name, { preview, state, status }, node) {
  const clean = colourOf(node, "clean");
  if (name === "status") {
    // Held-out rows go underneath.
    const words = [MAP_STATUSES.at(-1), ...MAP_STATUSES.slice(0, -1)];
    const entries = words.map((word, at) => ({
      word,
      colour: colourOf(node, word),
      faint: at < 2,
    }));
    return { entries, of: (point) => (status[preview.cell[point]] + 1) % words.length };
  }
  if (name === "suspicion") {
    const entries = SUSPICION.map(([top, colour], band) => ({
      word: `${percent(SUSPICION[band - 1]?.[0] ?? 0, 0)}–${percent(Math.min(top, 1), 0)}`,
      colour: colour ?? clean,
      faint: !colour,
    }));
    return {
      entries,
      of: (point) => SUSPICION.findIndex(([top]) => preview.suspicion[point] < top),
    };
  }
  if (name === "finding") {
    const shown = state.findings.slice(0, CLASS_COLOURS.length);
    const entries = shown.map(({ number, title }, place) => ({
      word: `${number} ${title}`,
      colour: CLASS_COLOURS[place],
    }));
    const places = new Map(shown.map(({ number }, place) => [number, place + 1]));
    entries.unshift({ word: "other rows", colour: clean, faint: true });
    return { entries, of: (point) => places.get(preview.group[point]) ?? 0 };
  }
  if (name === "group") {
    const entries = CLASS_COLOURS.map((colour, rank) => ({ word: `group ${rank}`, colour }));
    entries.push({ word: "smaller groups", colour: clean });
    return { entries, of: (point) => Math.min(preview.group[point], CLASS_COLOURS.length) };
  }
  if (name === "decision") {
    const entries = state.kinds.map((word) => ({
      word,
      colour: DECISION_COLOURS[word] ?? clean,
      faint: !DECISION_COLOURS[word],
    }));
    return { entries, of: (point) => state.decision[point] };
  }
  const codes = name === "given label" ? preview.given : preview.proposal;
  const entries = preview.by_size.map((code, rank) => ({
    word: preview.classes[code],
    colour: classColour(rank),
  }));
  entries.push({ word: "(no label)", colour: clean });
  const ranks = new Map(preview.by_size.map((code, rank) => [code, rank]));
  return { entries, of: (point) => ranks.get(codes[point]) ?? entries.length - 1 };
}
