// The evidence about one row or group: why, its neighbours or members, its values, its place.

import { counted, el, percent, table } from "./dom.js";
import { minimap } from "./minimap.js";

export function headline(card, noun, leftOut, notes) {
  const isGroup = noun === "group";
  const subject = isGroup ? `${counted(card.size - leftOut.size, "row")} labelled ` : "Labelled ";
  const rival = card.proposal ?? (card.compared[1] !== card.label && card.compared[1]);
  const looks = isGroup ? " look like " : ", looks like ";
  const verb = card.proposal && card.status !== "clean" ? looks : "; the nearest other class is ";
  const note = ({ who, text, rows }) =>
    el(".note", {}, el("b", {}, who, isGroup && `, on ${counted(rows, "row")}`, ": "), text);
  return [
    el(
      ".quiet",
      {},
      `${isGroup ? "Group" : "Row"} ${card.key} `,
      card.status && el(`span.status.${card.status}`, {}, card.status),
      ` ${card.verdict}`,
    ),
    el(
      ".verdict",
      {},
      subject,
      el("span.label.given", {}, card.label ?? "(no label)"),
      rival && [verb, el("span.label.rival", {}, rival)],
    ),
    el(".summary-line", {}, [card.summary, ...card.remarks].filter(Boolean).join(" · ")),
    el(".notes", {}, notes.map(note)),
  ];
}

function reason({ feature, value, bins, own, given, rival }, [givenName, rivalName]) {
  const top = Math.max(...given, ...rival);
  const height = (share) => `height:${share ? Math.max(4, (100 * share) / top) : 0}%`;
  const columns = bins.map((name, bin) =>
    el(
      ".bin",
      {
        style: `--own:${own[bin] > 0 ? 25 + 75 * own[bin] : 0}%`,
        title: `${name}: ${percent(given[bin], 0)} of ${givenName}, ${percent(rival[bin], 0)} of ${rivalName}`,
      },
      el("i.given", { style: height(given[bin]) }),
      el("i.rival", { style: height(rival[bin]) }),
    ),
  );
  const ends = [bins[0].split(" to ")[0], bins.length > 1 && bins.at(-1).split(" to ").at(-1)];
  const namesFit = bins.length <= 5 && !bins.some((name) => name.includes(" to "));
  const ticks = namesFit ? bins : ends;
  return el(
    ".reason",
    {},
    el(".heading", {}, el("span", {}, feature), el("b", {}, value)),
    el(".bins", {}, columns),
    el(
      namesFit ? ".ticks.each" : ".ticks",
      {},
      ticks.map((text) => el("span", {}, text)),
    ),
  );
}

function why(card, noun) {
  if (!card.reasons.length) return null;
  const [given, rival] = card.compared;
  const key = (kind, words) => el("span", {}, el(`i.${kind}`), words);
  return el(
    "section",
    {},
    el(
      "h4",
      {},
      `What speaks for ${rival}`,
      el(".legend", {}, key("given", given), key("rival", rival), key("own", `this ${noun}`)),
    ),
    el(
      ".reasons",
      {},
      card.reasons.map((entry) => reason(entry, card.compared)),
    ),
  );
}

function examples(card, leftOut, onToggle) {
  const boxes = new Map();
  const isIn = (rows) => rows.some((row) => !leftOut.has(row));

  function include(rows, name) {
    const onchange = () => {
      onToggle(rows, box.checked);
      boxes.forEach((its, other) => (other.checked = isIn(its)));
    };
    const box = el("input", {
      type: "checkbox",
      checked: isIn(rows),
      "aria-label": name,
      onchange,
    });
    boxes.set(box, rows);
    return box;
  }

  const line = ({ row, tag, label, cells }) =>
    el(
      tag === "this row" ? "tr.own" : "tr",
      {},
      leftOut && el("td", {}, include([row], `Include row ${row}`)),
      el("td.quiet", {}, String(row), tag && el("span.tag", {}, tag)),
      el("td", {}, el(label === card.label ? "span" : "b", {}, label)),
      cells.map((cell) => el("td", {}, cell)),
    );
  const heads = [...(leftOut ? [""] : []), "Row", "Label", ...card.example_columns];
  const strays = Object.entries(card.strays).map(([words, rows]) =>
    el("label", {}, include(rows), ` ${counted(rows.length, "row")} ${words}`),
  );
  const title = leftOut
    ? ["Typical and odd members", el("span.quiet", {}, "Untick to leave out"), strays]
    : "Nearest neighbours";
  return el(
    "section",
    {},
    el("h4", {}, title),
    el(".examples.scrolls", {}, table(heads, card.examples.map(line))),
  );
}

function values(card, { columns, context, label_column }) {
  const order = [
    ...context,
    ...columns.filter((name) => !context.includes(name) && name !== label_column),
  ];
  const pair = (name) =>
    el(
      context.includes(name) ? ".context" : "div",
      {},
      el("dt", {}, name),
      el("dd", {}, card.values[columns.indexOf(name)]),
    );
  return el("dl.values", { tabindex: 0, "aria-label": "The row's values" }, order.map(pair));
}

export function evidence(card, data, { leftOut, onToggle, style }) {
  if (data.how === "spot check") return el(".evidence.blind", {}, values(card, data));
  const isGroup = data.how === "group";
  return el(
    ".evidence",
    {},
    el(
      "div",
      {},
      why(card, isGroup ? "group" : "row"),
      examples(card, isGroup && leftOut, onToggle),
    ),
    el(
      "aside",
      {},
      el("h4", {}, "On the map"),
      minimap(card.places, data.backdrop, style),
      !isGroup && [el("h4", {}, "Values"), values(card, data)],
    ),
  );
}
