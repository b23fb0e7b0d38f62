// The sliders, each under the histogram that it cuts, and entropy against support.
// All count every row that is not held out, drawn on the map or not.

import { el, fill } from "./dom.js";
import { CONFIG, GRID, Plotly, baseLayout, colourOf, forgetOutline } from "./plotting.js";
import { MAP_STATUSES, STATUSES } from "./triage.js";

const BARS = 25;
const MARGIN = { l: 34, r: 10, t: 2, b: 2 };
export const MEASURES = {
  entropy: {
    threshold: "max_entropy",
    title: "Neighbour disagreement (θh)",
    rule: (value) => `noisy up to ${value}`,
    help: "Entropy: 0 where similar rows agree on one class, 1 where they split evenly.",
  },
  support: {
    threshold: "min_support",
    title: "Support for the label (θp)",
    rule: (value) => `clean from ${value}`,
    help: "How strongly similar rows back the row's own label.",
  },
  confidence: {
    threshold: "min_confidence",
    title: "Confidence in the proposal (d)",
    rule: (value) => `noisy from ${+(100 * value).toFixed(4)}%`,
    help: "How likely the proposed label is right.",
  },
};

const barOf = (value) => Math.min(BARS - 1, Math.floor(value * BARS + 1e-9));
const centre = (bar) => (bar + 0.5) / BARS;

function line(node, axis, value) {
  const other = axis === "x" ? "y" : "x";
  return {
    type: "line",
    [`${axis}0`]: value,
    [`${axis}1`]: value,
    [`${other}ref`]: "paper",
    [`${other}0`]: 0,
    [`${other}1`]: 1,
    line: { color: getComputedStyle(node).color, width: 1.5, dash: "dot" },
  };
}

// Rows of each status in each of `size` bins.
function binned({ preview: { cells }, status }, size, binOf) {
  const counts = MAP_STATUSES.map(() => new Array(size).fill(0));
  cells.rows.forEach((rows, cell) => (counts[status[cell]][binOf(cell)] += rows));
  return counts.slice(0, STATUSES.length);
}

export function createSlider(name, { onDrag, onRelease, onBrush }) {
  const { title, rule, help } = MEASURES[name];
  const plot = el(".histogram", { role: "img", "aria-label": `Histogram of ${name}` });
  const reading = el("output");
  const input = el("input", {
    type: "range",
    min: 0,
    "aria-label": title,
    oninput: () => onDrag(+input.value),
    onchange: onRelease,
    onpointerup: onRelease, // a drag that ends where it began is no change to the browser
  });
  let listening = false;

  function takeBrush(event) {
    if (!event?.range) return;
    const [low, high] = event.range.x.map((x) => Math.min(1, Math.max(0, +x.toFixed(2))));
    onBrush({ measure: name, low, high });
    forgetOutline(plot);
  }

  function draw(view) {
    const { steps, cells } = view.preview;
    const value = steps[view.limits[name]];
    input.max = steps.length - 1;
    input.value = view.limits[name];
    input.setAttribute("aria-valuetext", rule(value));
    fill(reading, rule(value));
    const counts = binned(view, BARS, (cell) => barOf(steps[cells[name][cell]]));
    const data = counts.map((y, code) => ({
      type: "bar",
      x0: centre(0),
      dx: 1 / BARS,
      y,
      name: STATUSES[code],
      marker: { color: colourOf(plot, STATUSES[code]) },
      hovertemplate: `%{y:,} ${STATUSES[code]}<extra></extra>`,
    }));
    const top = Math.log10(view.total) + 0.1;
    // Stacked from the rarest up, so that the log scale does not flatten them.
    Plotly.react(
      plot,
      data.reverse(),
      {
        ...baseLayout(plot),
        margin: MARGIN,
        barmode: "stack",
        bargap: 0.12,
        dragmode: "select",
        selectdirection: "h",
        shapes: [line(plot, "x", value)],
        xaxis: { range: [0, 1], visible: false },
        yaxis: {
          type: "log",
          range: [-0.4, top],
          dtick: top > 5 ? 3 : 2,
          tickformat: "~s",
          gridcolor: GRID,
          fixedrange: true,
        },
      },
      CONFIG,
    );
    if (!listening) plot.on("plotly_selected", takeBrush);
    listening = true;
  }

  const node = el(
    ".measure",
    {},
    el(".heading", { title: help }, el("b", {}, title), reading),
    plot,
    input,
  );
  return { node, draw, stop: () => Plotly.purge(plot) };
}

export function createPlane() {
  const plot = el(".plane", { role: "img", "aria-label": "Entropy against support" });

  function draw(view) {
    const { steps, cells } = view.preview;
    const binOf = (cell) =>
      barOf(steps[cells.entropy[cell]]) * BARS + barOf(steps[cells.support[cell]]);
    const data = binned(view, BARS * BARS, binOf).map((counts, code) => {
      const bins = counts.flatMap((rows, bin) => (rows ? [bin] : []));
      return {
        type: "scatter",
        mode: "markers",
        x: bins.map((bin) => centre(bin % BARS)),
        y: bins.map((bin) => centre(Math.floor(bin / BARS))),
        customdata: bins.map((bin) => counts[bin]),
        hovertemplate: `%{customdata:,} ${STATUSES[code]}<extra></extra>`,
        marker: {
          color: colourOf(plot, STATUSES[code]),
          opacity: 0.8,
          line: { width: 0 },
          size: bins.map((bin) => 3 + (10 * Math.log(counts[bin])) / Math.log(view.total + 1)),
        },
      };
    });
    const axis = (text) => ({
      title: { text, standoff: 2 },
      range: [-0.02, 1.02],
      tickvals: [0, 0.5, 1],
      gridcolor: GRID,
      zeroline: false,
      fixedrange: true,
    });
    const shapes = [
      line(plot, "x", steps[view.limits.support]),
      line(plot, "y", steps[view.limits.entropy]),
    ];
    Plotly.react(
      plot,
      data,
      {
        ...baseLayout(plot),
        margin: { ...MARGIN, l: 40, b: 30 },
        shapes,
        xaxis: axis("Support"),
        yaxis: axis("Disagreement"),
      },
      CONFIG,
    );
  }

  return { node: plot, draw, stop: () => Plotly.purge(plot) };
}
