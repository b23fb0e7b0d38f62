// The Explore page's findings, map, sliders and counts. Dragging redraws here; the server hears
// on release.

import { component, count, el, fill, percent } from "./dom.js";
import { createMap } from "./map.js";
import { MEASURES, createPlane, createSlider } from "./measures.js";
import { latest } from "./preview.js";
import { createTopFindings } from "./top_findings.js";
import { MAP_STATUSES, STATUSES, tally, triage } from "./triage.js";

const PAUSE_MS = 200;
const MEANINGS = {
  clean: "label supported",
  noisy: "correction proposed",
  hard: "doubtful, kept",
  unlabelled: "label proposed",
};

const same = (first, second) => Object.keys(first).every((key) => first[key] === second[key]);

function figure(name, value, words, detail) {
  return el(
    `.figure.${name}`,
    {},
    el("div", {}, el("b", {}, value), ` ${words}`),
    el("small", {}, detail),
  );
}

function figures({ preview, status, total }) {
  const { byStatus, wrong, caught, left } = tally(preview.cells, status);
  const heldOut = byStatus[MAP_STATUSES.indexOf("held-out")];
  const share = (part, whole) => (whole ? percent(part / whole) : "–");
  return [
    STATUSES.map(
      (word, code) =>
        (code < 3 || byStatus[code] > 0) &&
        figure(
          word,
          count(byStatus[code]),
          word,
          `${percent(byStatus[code] / (total - heldOut))} · ${MEANINGS[word]}`,
        ),
    ),
    heldOut > 0 && figure("held-out", count(heldOut), "held out", "not in the other figures"),
    preview.measured && [
      figure("precision", share(caught, byStatus[1]), "precision", "of noisy rows were made wrong"),
      figure("recall", share(caught, wrong), "recall", "of the rows made wrong are noisy"),
      figure("left", count(left), "wrong left", `of ${count(wrong)}, if all are accepted`),
    ],
  ];
}

export default component((root, send) => {
  let state;
  // Only what was moved here is sent, since another tab may have moved the other sliders.
  let [dragging, sent] = [{}, {}];
  let awaited = null; // the message that `sent` waits for the server to have heard
  let frame = 0;
  let dragged = null; // the slider that is being moved
  let rest = 0;

  function release() {
    if (!Object.keys(dragging).length) return;
    [dragging, sent, awaited] = [{}, { ...sent, ...dragging }, Math.random()];
    send("thresholds", { moved: sent, id: awaited });
  }

  function move(moved, slider) {
    dragged = sliders[slider];
    Object.assign(dragging, moved);
    redraw();
  }

  const select = (drawn) => send("select", drawn);
  const sliders = Object.entries(MEASURES).map(([name, { threshold }], index) =>
    createSlider(name, {
      onDrag: (place) => move({ [threshold]: latest.preview.steps[place] }, index),
      onRelease: release,
      onBrush: select,
    }),
  );
  const map = createMap({ onOutline: select, onColumn: (name) => send("colour", name) });
  const findings = createTopFindings({
    onPoint: (number) => map.light(number),
    onOpen: (number) => send("review", number),
  });
  const [plane, summary] = [createPlane(), el(".figures")];
  const reset = el(
    "button",
    { onclick: () => (move(state.suggested), release()) },
    "Back to suggested thresholds",
  );
  const charts = [findings, map, ...sliders, plane];
  const side = el(
    ".measures.panel",
    {},
    sliders.map(({ node }) => node),
    plane.node,
  );
  const panels = el(".explorer", {}, findings.node, map.node, side);
  fill(root, el(".summary", {}, summary, reset), panels);

  function draw() {
    frame = 0;
    const { version, preview } = latest;
    if (version !== state?.version) return;
    const thresholds = { ...state.thresholds, ...sent, ...dragging };
    const limits = Object.fromEntries(
      Object.entries(MEASURES).map(([name, { threshold }]) => [
        name,
        preview.steps.findIndex((step) => step >= thresholds[threshold] - 1e-9),
      ]),
    );
    const total = preview.cells.rows.reduce((sum, rows) => sum + rows);
    const view = { preview, state, limits, total, status: triage(preview.cells, limits) };
    // With under two classes there are no verdicts to count, or to move with a slider.
    const { judged } = preview;
    findings.node.hidden = !state.findings.length;
    panels.classList.toggle("map-alone", !judged);
    panels.classList.toggle("with-findings", !findings.node.hidden);
    side.hidden = summary.parentNode.hidden = !judged;
    if (!judged) return map.draw(view);
    fill(summary, figures(view));
    reset.disabled = same(thresholds, state.suggested);
    // Each chart costs as much as the map, so the others wait until the slider pauses.
    const now = dragged ? [map, dragged] : charts;
    const later = charts.filter((chart) => !now.includes(chart));
    now.forEach((chart) => chart.draw(view));
    clearTimeout(rest);
    rest = setTimeout(() => later.forEach((chart) => chart.draw(view)), PAUSE_MS);
    dragged = null;
  }

  function redraw() {
    frame ||= requestAnimationFrame(draw);
  }

  latest.arrivals.addEventListener("preview", redraw);
  return {
    update(data) {
      if (data.scan !== state?.scan) dragging = {};
      if (data.scan !== state?.scan || data.heard === awaited) sent = {};
      state = data;
      redraw();
    },
    stop() {
      cancelAnimationFrame(frame);
      clearTimeout(rest);
      latest.arrivals.removeEventListener("preview", redraw);
      charts.forEach((chart) => chart.stop());
    },
  };
});
