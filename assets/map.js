// The map: a sample of the rows.

import { byColumn, colouring, colouringsOf } from "./colourings.js";
import { count, el, fill } from "./dom.js";
import { CONFIG, Plotly, baseLayout, colourOf, forgetOutline } from "./plotting.js";
import { MAP_STATUSES } from "./triage.js";

const TOOLS = { pan: "Pan", lasso: "Lasso", select: "Box" };

export function createMap({ onOutline, onColumn }) {
  const plot = el(".plot", { role: "img", "aria-label": "Map of the rows" });
  const tip = el(".tip", { hidden: true });
  const legend = el(".legend");
  const title = el("span.map-kind");
  const colourBy = el("select", { "aria-label": "Colour by", onchange: recolour });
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
  let offered;
  let lit = null; // the finding that is pointed at
  let frame = 0;

  const chosenColumn = () => colourBy.selectedOptions[0]?.dataset.column;

  // A column's values come from the server, which draws the map again.
  function recolour() {
    if (chosenColumn() !== undefined) onColumn(chosenColumn());
    draw();
  }

  function light(number) {
    lit = number;
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(() => view && draw());
  }

  function litTraces() {
    const entries = [
      { word: "other rows", colour: colourOf(plot, "clean"), faint: true },
      { word: `finding ${lit}`, colour: colourOf(plot, "noisy"), isLit: true },
    ];
    return traces({ entries, of: (point) => +(view.preview.group[point] === lit) }, null);
  }

  function colouredTraces() {
    const { colours, selected } = view.state;
    if (chosenColumn() === undefined)
      return traces(colouring(colourBy.value, view, plot), selected);
    const hasCome = colours?.column === chosenColumn();
    return traces(hasCome ? byColumn(colours, plot) : colouring("status", view, plot), selected);
  }

  function offerColourings() {
    const [names, { columns }] = [colouringsOf(view), view.state];
    if (JSON.stringify([names, columns]) === offered) return;
    offered = JSON.stringify([names, columns]);
    const column = (name) => el("option", { value: `column ${name}`, "data-column": name }, name);
    fill(
      colourBy,
      names.map((name) => el("option", {}, name)),
      el("optgroup", { label: "A column" }, columns.map(column)),
    );
  }

  function useTool(mode) {
    dragmode = mode;
    tools.forEach((tool) => tool.setAttribute("aria-pressed", tool.textContent === TOOLS[mode]));
    Plotly.relayout(plot, { dragmode });
  }

  function traces({ entries, of }, selected) {
    const { preview } = view;
    const sets = [0, 1].flatMap((chosen) =>
      entries.map((entry) => ({ ...entry, chosen, points: [] })),
    );
    preview.row.forEach((_, point) => {
      sets[(selected?.[point] ?? 1) * entries.length + of(point)].points.push(point);
    });
    const size = preview.row.length > 8000 ? 4 : 5;
    return sets
      .filter((set) => set.points.length)
      .map(({ word, colour, faint, isLit, chosen, points }) => ({
        type: "scattergl",
        mode: "markers",
        meta: { word, colour, chosen },
        x: Float32Array.from(points, (point) => preview.x[point]),
        y: Float32Array.from(points, (point) => preview.y[point]),
        customdata: points,
        hoverinfo: "none",
        marker: {
          color: colour,
          size: size + (faint ? -1 : isLit ? 3 : 0),
          opacity: chosen ? (faint && !selected ? 0.5 : 0.9) : 0.08,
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
    offerColourings();
    const data = lit === null ? colouredTraces() : litTraces();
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
  const stop = () => (cancelAnimationFrame(frame), Plotly.purge(plot));
  return { node, draw, light, stop };
}
