// One row or group: the flow in words, what its hosts did, why it is doubted, and its values.

import { counted, el, percent, table } from "./dom.js";
import { findingHeadline, grounds, strengthBadge } from "./finding.js";
import { minimap } from "./minimap.js";

export function flowLine({ ends, details, start }, isTypical) {
  return el(
    ".flow",
    {},
    isTypical && el("span.quiet", {}, "Typical flow: "),
    ends && [el("b", {}, ends), details && ", "],
    details,
    start && [" ", el("small", {}, start)],
  );
}

// `rows` is how many of the card's rows are ticked.
export function headline(card, noun, rows, notes) {
  const isGroup = noun === "group";
  const note = ({ who, text, rows: its }) =>
    el(".note", {}, el("b", {}, who, isGroup && `, on ${counted(its, "row")}`, ": "), text);
  return [
    flowLine(card.flow, isGroup),
    isGroup && card.finding
      ? findingHeadline(card.finding, card.key)
      : scanView(card, isGroup, rows),
    el(".summary-line", {}, [card.summary, ...card.remarks].filter(Boolean).join(" · ")),
    el(".notes", {}, notes.map(note)),
  ];
}

function scanView(card, isGroup, rows) {
  const { finding } = card;
  const subject = isGroup ? `${counted(rows, "row")} labelled ` : "Labelled ";
  const rival = card.proposal ?? (card.compared[1] !== card.label && card.compared[1]);
  const looks = isGroup ? " look like " : ", looks like ";
  const verb = card.proposal && card.status !== "clean" ? looks : "; the nearest other class is ";
  // A block's rows are clean one by one, which says nothing of the block.
  const status = !(isGroup && card.status === "clean") && card.status;
  return [
    el(
      ".verdict",
      {},
      subject,
      el("span.label.given", {}, card.label ?? "(no label)"),
      finding
        ? [`, in finding ${finding.number}: ${finding.title} `, strengthBadge(finding)]
        : rival && [verb, el("span.label.rival", {}, rival)],
    ),
    el(
      ".quiet",
      {},
      `${isGroup ? "Group" : "Row"} ${card.key} `,
      status && el(`span.status.${status}`, {}, status),
      ` ${card.verdict}`,
    ),
  ];
}

export function hostActivity({ activity }, label) {
  if (!activity) return null;
  const line = (flow) =>
    el(
      flow.lead === "this flow" ? "tr.own" : "tr",
      {},
      el("td.quiet", {}, flow.lead),
      el("td", {}, flow.ends),
      el("td.details", { title: flow.details }, flow.details),
      el("td", {}, el(flow.label === label ? "span" : "b", {}, flow.label)),
    );
  return el(
    "section",
    {},
    el("h4", {}, activity.title),
    el(".activity.scrolls", {}, el("table", {}, el("tbody", {}, activity.lines.map(line)))),
  );
}

// `series` are the bars of each bin: a key of the reason, and a name.
function chart(reason, series) {
  const { feature, value, bins, ticks, own } = reason;
  const top = Math.max(...series.flatMap(({ key }) => reason[key]));
  const height = (share) => `height:${share ? Math.max(4, (100 * share) / top) : 0}%`;
  const shares = (bin) =>
    series.map(({ key, name }) => `${percent(reason[key][bin], 0)} of ${name}`);
  const columns = bins.map((name, bin) =>
    el(
      ".bin",
      {
        style: `--own:${own[bin] > 0 ? 25 + 75 * own[bin] : 0}%`,
        title: `${name}: ${shares(bin).join(", ")}`,
      },
      series.map(({ key }) => el(`i.${key}`, { style: height(reason[key][bin]) })),
    ),
  );
  return el(
    ".reason",
    {},
    el(".heading", {}, el("span", {}, feature), el("b", {}, value)),
    el(".bins", {}, columns),
    el(
      ticks.every(Boolean) ? ".ticks" : ".ticks.sparse",
      {},
      ticks.map((text) => el("span", {}, text)),
    ),
  );
}

// `subject` names the rows in question. With no rival class, they get bars of their own.
export function why({ reasons, compared: [given, rival] }, subject) {
  if (!reasons.length) return null;
  const hasRival = Boolean(reasons[0].rival);
  const own = { key: "own", name: subject };
  const series = hasRival
    ? [
        { key: "given", name: given },
        { key: "rival", name: rival },
      ]
    : [{ key: "given", name: `the rest of ${given}` }, own];
  const legend = (hasRival ? [...series, own] : series).map(({ key, name }) =>
    el("span", {}, el(`i.${key}`), name),
  );
  const title = hasRival ? `What speaks for ${rival}` : "What stands out";
  return el(
    "section",
    {},
    el("h4", {}, title, el(".legend", {}, legend)),
    el(
      ".reasons",
      {},
      reasons.map((reason) => chart(reason, series)),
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

let showsAllValues = false; // from card to card

function allValues(card, data) {
  const ontoggle = ({ target }) => (showsAllValues = target.open);
  const summary = el("summary", {}, "All values");
  return el("details", { open: showsAllValues, ontoggle }, summary, values(card, data));
}

export function evidence(card, data, { leftOut, onToggle, style }) {
  const activity = hostActivity(card.flow, card.label);
  if (data.how === "spot check") return el(".evidence.blind", {}, activity, allValues(card, data));
  const isGroup = data.how === "group";
  const charts = why(card, card.finding ? "this finding" : isGroup ? "this group" : "this row");
  return el(
    ".evidence",
    {},
    el(
      "div",
      {},
      card.finding ? [grounds(card.finding), charts, activity] : [activity, charts],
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
