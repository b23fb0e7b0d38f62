// plotly.js, as the installed Python package ships it, and the colours that all charts share.

import { el } from "./dom.js";

await new Promise((onload, onerror) => {
  const src = new URL("plotly.min.js", import.meta.url);
  if (window.ncrtPlotly) onload();
  else document.head.append(el("script", { src, onload, onerror }));
});
// Streamlit's own charts bring another copy, which would take over the global name.
export const Plotly = (window.ncrtPlotly ??= window.Plotly);

export const GRID = "rgba(128,140,152,0.2)";
export const CONFIG = { displayModeBar: false, responsive: true, showTips: false };

// Okabe and Ito's colours, then Tol's; past those, hues are spread evenly.
export const CLASS_COLOURS = [
  "#56b4e9",
  "#e69f00",
  "#009e73",
  "#cc79a7",
  "#0072b2",
  "#d55e00",
  "#b8a800",
  "#8866cc",
  "#88ccaa",
  "#aa4455",
  "#999933",
  "#ee99aa",
];
// By the class's rank in size, the largest first.
export const classColour = (rank) => CLASS_COLOURS[rank] ?? `hsl(${(rank * 137) % 360}, 55%, 55%)`;

export const colourOf = (node, name) => getComputedStyle(node).getPropertyValue(`--${name}`).trim();

export function baseLayout(node) {
  const { color, fontFamily } = getComputedStyle(node);
  return {
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    font: { color, family: fontFamily, size: 11 },
    showlegend: false,
    autosize: true,
  };
}

// A drawn outline has become part of the selection, so plotly need not keep its own.
export function forgetOutline(node) {
  Plotly.update(node, { selectedpoints: null }, { selections: [] });
}
