// The map: a sample of the rows, coloured in one of several ways.

import { count, el, fill, percent } from "./dom.js";
import {
  CLASS_COLOURS,
  CONFIG,
  Plotly,
  baseLayout,
  classColour,
  colourOf,
  forgetOutline,
} from "./plotting.js";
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
const TOOLS = { pan: "Pan", lasso: "Lasso", select: "Box" };
const COLOURINGS = ["status", "given label", "proposed label", "suspicion", "decision"];
const WITHOUT_VERDICTS = ["group", "decision"];

// Each gives the legend's entries, in drawing order, and a drawn row's place among them.
function colouring(name, { preview, state, status }, node) {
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

export function createMap(onOutline) {
  const plot = el(".plot", { role: "img", "aria-label": "Map of the rows" });
  const tip = el(".tip", { hidden: true });
  const legend = el(".legend");
  const title = el("span.map-kind");
  const colourBy = el("select", { "aria-label": "Colour by", onchange: () => draw() });
  const tools = Object.entries(TOOLS).map(([mode, word]) =>
    el("button", { "aria-pressed": String(mode === "pan"), onclick: () => useTool(mode) }, word),
  );
  const whole = () =>
    Plotly.relayout(plot, { "xaxis.range": [-0.04, 1.04], "yaxis.range": [-0.04, 1.04] });
  const bar = el(
    ".toolbar",
    {},
    el("label", {}, "Colour by ", colourBy),
    el(".joined", {}, tools),
    el("button", { onclick: whole }, "Reset zoom"),
    title,
  );
  let view;
  let dragmode = "pan";
  let drawnKind;

  function useTool(mode) {
    dragmode = mode;
    tools.forEach((tool) => tool.setAttribute("aria-pressed", tool.textContent === TOOLS[mode]));
    Plotly.relayout(plot, { dragmode });
  }

  function traces({ entries, of }) {
    const { preview, state } = view;
    const sets = [0, 1].flatMap((chosen) =>
      entries.map((entry) => ({ ...entry, chosen, points: [] })),
    );
    preview.row.forEach((_, point) => {
      sets[(state.selected?.[point] ?? 1) * entries.length + of(point)].points.push(point);
    });
    const size = preview.row.length > 8000 ? 4 : 5;
    return sets
      .filter((set) => set.points.length)
      .map(({ word, colour, faint, chosen, points }) => ({
        type: "scattergl",
        mode: "markers",
        meta: { word, colour, chosen },
        x: Float32Array.from(points, (point) => preview.x[point]),
        y: Float32Array.from(points, (point) => preview.y[point]),
        customdata: points,
        hoverinfo: "none",
        marker: {
          color: colour,
          size: faint ? size - 1 : size,
          opacity: chosen ? (faint && !state.selected ? 0.5 : 0.9) : 0.08,
        },
      }));
  }

  function showTip({ points: [{ customdata: point }], event }) {
    const { preview, status } = view;
    const [given, proposal] = [preview.given, preview.proposal].map(
      (codes) => preview.classes[codes[point]],
    );
    const cells = Object.entries(preview.hover).map(([name, values]) => [
      el("dt", {}, name),
      el("dd", {}, values[point]),
    ]);
    const word = MAP_STATUSES[status[preview.cell[point]]];
    fill(
      tip,
      el("div", {}, el("b", {}, `Row ${preview.row[point]} `), el(`span.status.${word}`, {}, word)),
      el("div", {}, given ?? "(no label)", proposal !== given && ` → looks like ${proposal}`),
      el("dl", {}, cells),
    );
    const box = plot.getBoundingClientRect();
    const [x, y] = [event.clientX - box.left, event.clientY - box.top];
    tip.hidden = false;
    tip.style.left = `${x > box.width / 2 ? x - tip.offsetWidth - 14 : x + 14}px`;
    tip.style.top = `${Math.max(0, Math.min(y, box.height - tip.offsetHeight))}px`;
  }

  function takeOutline(event) {
    const { range, lassoPoints } = event ?? {};
    if (!range && !lassoPoints) return;
    const outline = range
      ? [
          [0, 0],
          [0, 1],
          [1, 1],
          [1, 0],
        ].map(([i, j]) => [range.x[i], range.y[j]])
      : lassoPoints.x.map((x, place) => [x, lassoPoints.y[place]]);
    if (outline.length > 2) onOutline({ kind: view.preview.map, outline });
    forgetOutline(plot);
  }

  function draw(next = view) {
    view = next;
    const { preview, state, total } = view;
    const offered = preview.group.length ? WITHOUT_VERDICTS : COLOURINGS;
    if (colourBy.length !== offered.length) {
      fill(
        colourBy,
        offered.map((name) => el("option", {}, name)),
      );
    }
    const data = traces(colouring(colourBy.value, view, plot));
    const axis = (name) => ({
      visible: false,
      range: drawnKind === preview.map ? plot.layout[name].range : [-0.04, 1.04],
    });
    const layout = {
      ...baseLayout(plot),
      margin: { l: 0, r: 0, t: 0, b: 0 },
      dragmode,
      hovermode: "closest",
      xaxis: axis("xaxis"),
      yaxis: axis("yaxis"),
    };
    Plotly.react(plot, data, layout, { ...CONFIG, scrollZoom: true, doubleClick: false });
    if (!drawnKind) {
      plot.on("plotly_hover", showTip);
      plot.on("plotly_unhover", () => (tip.hidden = true));
      plot.on("plotly_selected", takeOutline);
    }
    drawnKind = preview.map;
    const shown = new Map(data.map(({ meta }) => [meta.word, meta.colour]));
    fill(
      legend,
      [...shown].map(([word, colour]) =>
        el("span", {}, el("i", { style: `background:${colour}` }), word),
      ),
    );
    const sample =
      preview.row.length < total ? `, ${count(preview.row.length)} rows drawn, suspects first` : "";
    fill(
      title,
      `${preview.map} map${sample}`,
      state.waiting && el("span.busy", {}, " · UMAP is on its way"),
    );
  }

  const node = el(".map.panel", {}, bar, el(".canvas", {}, plot, tip), legend);
  return { node, draw, stop: () => Plotly.purge(plot) };
}
