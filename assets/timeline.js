// The timeline: zooming, hovering and brushing. The server bins what is in view.

import { component, count, counted, el, fill } from "./dom.js";
import {
  AXIS,
  bandEnds,
  bandNames,
  describe,
  dot,
  drawLanes,
  groupBins,
  period,
  stackLanes,
  svg,
} from "./lanes.js";
import { createScale, duration } from "./timescale.js";

const TOOLS = ["Select", "Zoom", "Pan"];
const HINT = "Drag across lanes to select their rows, or click a name. Ctrl and the wheel zoom.";
const INEXACT =
  "No short filter names just these rows, so a rule can only come close. " +
  "For an exact rule, brush lanes that share a host.";
const CLICK = 4; // pixels; a shorter drag is a click, and a brush snaps to an edge this near
const SHORTEST = 10; // seconds in view
const PAUSE_MS = 150;

const within = (value, most) => Math.max(0, Math.min(value, most));

// `size` is the count to show: all of a label's rows, or the selected ones.
function labelCounts(labels, size) {
  return labels
    .filter((label) => label[size])
    .sort((first, second) => second[size] - first[size])
    .map((label) =>
      el("span", {}, dot(label), label.name, " ", el("small", {}, count(label[size]))),
    );
}

function summary({ timeline: { labels }, selecting }) {
  if (!selecting) return el("span.quiet", {}, HINT);
  const rows = labels.reduce((sum, label) => sum + label.selected, 0);
  return [el("b", {}, `${counted(rows, "row")} selected here`), labelCounts(labels, "selected")];
}

function key({ windows, exceptions, handovers, notes }, bins) {
  const entry = (kind, words) => el("span", {}, el(`i.key-${kind}`), words);
  return [
    windows.length > 0 && entry("band", "an attack's window, as its labels imply"),
    exceptions > 0 && entry("exception", `${counted(exceptions, "row")} off the schedule`),
    handovers.length > 0 && entry("handover", "the traffic carries on under another label"),
    el("span", {}, [`A bar is ${duration(bins.width)}.`, ...notes].join(" ")),
  ];
}

export default component((root, send) => {
  let state, scale, whole, detail, view;
  let range; // the places in view
  let tool = TOOLS[0];
  let drag = null;
  let brush = null; // drawn until the server has answered
  let [frame, rest] = [0, 0];

  const picture = svg("svg", { role: "img", "aria-label": "Flows over time, in lanes" });
  const [names, bands, outline] = [el(".lane-names"), el(".band-names"), el(".brush")];
  const tip = el(".lane-tip", { hidden: true });
  const warning = el("p.inexact", { hidden: true }, INEXACT);
  const [chosenCounts, legend] = [el(".chosen-counts"), el(".label-counts")];
  const footer = el(".timeline-key.quiet");
  const field = el(".lanes", {}, picture, outline, bands, tip);
  const tools = TOOLS.map((word) => el("button", { onclick: () => ((tool = word), draw()) }, word));
  const button = (word, onclick, name) => el("button", { onclick, "aria-label": name }, word);
  const closer = button("+", () => zoomBy(0.4), "Zoom in");
  const further = button("−", () => zoomBy(2.5), "Zoom out");
  const toSelection = button("Zoom to selection", () => {
    const [low, high] = state.timeline.selected.map(scale.place);
    show(low - (high - low) / 6, high + (high - low) / 6);
  });
  const all = button("Show all", () => show(0, scale.length));
  const bar = el(
    ".timeline-tools",
    {},
    el(".joined", {}, tools),
    el(".joined", {}, further, closer),
    toSelection,
    all,
  );
  const head = el(".timeline-head", {}, chosenCounts, bar);
  const body = el(".timeline-body", {}, names, field);
  fill(root, el(".timeline.panel", {}, head, body, legend, footer, warning));

  const isWhole = () => range[1] - range[0] >= scale.length - 1e-6;
  const placeAt = (left) => range[0] + (left / view.width) * (range[1] - range[0]);
  const laneAt = (top) => view.lanes.find((lane) => top < lane.bottom) ?? view.lanes.at(-1);

  function show(low, high) {
    const size = Math.min(scale.length, Math.max(SHORTEST, high - low));
    const first = within((low + high - size) / 2, scale.length - size);
    range = [first, first + size];
    redraw();
    clearTimeout(rest);
    const [from, to] = range.map(scale.second);
    const shown = isWhole() ? null : [Math.floor(from), Math.ceil(to)];
    rest = setTimeout(() => send("zoom", shown), PAUSE_MS);
  }

  function zoomBy(factor, around = (range[0] + range[1]) / 2) {
    const least = Math.max(factor, SHORTEST / (range[1] - range[0]));
    show(...range.map((end) => around + (end - around) * least));
  }

  function select(chosen) {
    brush = chosen;
    send("brush", { id: Math.random(), version: state.version, ...chosen });
    drawOutline();
  }

  function pickBand({ lane, start, end, carried, label }) {
    select({ lanes: [lane], seconds: [start, end], label: carried ? label : null });
  }

  // A window's edge if one is near, so that a brush can end just where a label does.
  function snapped(left, lanes) {
    const away = (second) => Math.abs(view.x(second) - left);
    const edges = lanes.flatMap((lane) => lane.bands.flatMap(({ start, end }) => [start, end + 1]));
    const [edge] = edges.filter((at) => away(at) <= CLICK).sort((a, b) => away(a) - away(b));
    return edge ?? Math.round(scale.second(placeAt(left)) / view.bins.width) * view.bins.width;
  }

  function dragged({ from, to }) {
    const [top, bottom] = [from.top, to.top].sort((a, b) => a - b);
    // Along the axis, a drag means every lane.
    const lanes = view.lanes.filter(
      (lane) => bottom < AXIS || (lane.bottom > top && lane.top <= bottom),
    );
    const [first, next] = [from, to].map(({ left }) => snapped(left, lanes)).sort((a, b) => a - b);
    const last = next > first ? next - 1 : first + view.bins.width - 1;
    return { lanes: lanes.map(({ lane }) => lane), seconds: [first, last] };
  }

  function pointer(event) {
    const box = field.getBoundingClientRect();
    return {
      left: within(event.clientX - box.left, view.width),
      top: within(event.clientY - box.top, view.height - 1),
    };
  }

  function showTip(content, { left, top }) {
    tip.hidden = !content;
    if (!content) return;
    fill(tip, content);
    tip.style.left = `${left > view.width / 2 ? left - tip.offsetWidth - 14 : left + 14}px`;
    tip.style.top = `${Math.min(top + 12, view.height - tip.offsetHeight)}px`;
  }

  field.onpointerdown = (event) => {
    if (event.button) return;
    drag = { from: pointer(event), to: pointer(event), range, moved: false };
  };
  field.onpointermove = (event) => {
    const at = pointer(event);
    if (!event.buttons) drag = null;
    if (!drag) return showTip(at.top >= AXIS && describe(view, laneAt(at.top), at.left), at);
    drag.to = at;
    drag.moved ||= Math.abs(at.left - drag.from.left) > CLICK;
    if (!drag.moved) return;
    field.setPointerCapture(event.pointerId); // not sooner, or a band's name would miss its click
    if (tool === "Pan") {
      const shift = ((drag.from.left - at.left) / view.width) * (range[1] - range[0]);
      showTip(null, at);
      return show(...drag.range.map((end) => end + shift));
    }
    showTip(period(state.timeline, ...dragged(drag).seconds), at);
    drawOutline();
  };
  field.onpointerup = ({ target }) => {
    const ended = drag;
    [drag, tip.hidden] = [null, true];
    if (!ended || tool === "Pan") return;
    if (ended.moved && tool === "Select") return select(dragged(ended));
    if (ended.moved) {
      tool = TOOLS[0];
      return show(...[ended.from, ended.to].map(({ left }) => placeAt(left)).sort((a, b) => a - b));
    }
    if (target.closest("button")) return;
    const { left, top } = ended.from;
    if (tool === "Zoom") return zoomBy(0.4, placeAt(left));
    const [band] = (top < AXIS ? [] : laneAt(top).bands)
      .filter((own) => bandEnds(own, view)[0] - 1 <= left && left <= bandEnds(own, view)[1] + 1)
      .sort((a, b) => a.end - a.start - (b.end - b.start));
    if (band) pickBand(band);
  };
  field.onpointercancel = () => ((drag = null), drawOutline());
  field.onpointerleave = () => (tip.hidden = true);
  // The plain wheel is left to scroll the page.
  field.addEventListener(
    "wheel",
    (event) => {
      const sideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
      if (event.ctrlKey || event.metaKey) {
        zoomBy(Math.exp(event.deltaY / 250), placeAt(pointer(event).left));
      } else if (sideways && !isWhole()) {
        const shift = ((event.deltaX || event.deltaY) / view.width) * (range[1] - range[0]);
        show(...range.map((end) => end + shift));
      } else return;
      event.preventDefault();
    },
    { passive: false },
  );

  function drawOutline() {
    const shown = drag?.moved && tool !== "Pan" ? dragged(drag) : brush;
    const isZoom = drag?.moved && tool === "Zoom";
    const lanes = view.lanes.filter(({ lane }) => isZoom || shown?.lanes.includes(lane));
    const ends = shown?.seconds ? [shown.seconds[0], shown.seconds[1] + 1].map(view.x) : null;
    const [left, right] = (ends ?? [0, view.width]).map((x) => within(x, view.width));
    outline.hidden = !lanes.length || right <= left;
    if (outline.hidden) return;
    const [top, tall] = [lanes[0].top, lanes.at(-1).bottom - lanes[0].top];
    outline.style.cssText = `left:${left}px;width:${right - left}px;top:${top}px;height:${tall}px`;
  }

  function laneName({ lane, name, rows, top, bottom }) {
    const isLit = [...(whole.lanes.get(lane)?.values() ?? [])].flat().some((own) => own.selected);
    return el(
      state.selecting && !isLit ? "button.dim" : "button",
      {
        style: `height:${bottom - top}px`,
        title: name,
        "aria-label": `Select ${name}: ${counted(rows, "row")}`,
        "data-focus": lane,
        onclick: () => select({ lanes: [lane], seconds: null }),
      },
      el("span", {}, name),
      el("small", {}, count(rows)),
    );
  }

  function draw() {
    frame = 0;
    const width = field.clientWidth;
    if (!state || !width) return;
    const { timeline, selecting } = state;
    const across = (low, high) => (second) => ((scale.place(second) - low) / (high - low)) * width;
    const [from, to] = range.map(scale.second);
    const hasDetail = !isWhole() && detail && detail.shown[0] < to && detail.shown[1] > from;
    const lanes = stackLanes(timeline, across(0, scale.length), width);
    const [bins, height] = [hasDetail ? detail : whole, lanes.at(-1).bottom];
    view = { timeline, selecting, scale, range, bins, lanes, width, height, x: across(...range) };
    const focused = root.contains(document.activeElement) && document.activeElement.dataset.focus;
    picture.setAttribute("height", height);
    picture.dataset.tool = tool;
    field.classList.toggle("selecting", selecting);
    fill(picture, drawLanes(view));
    fill(bands, bandNames(view, pickBand));
    fill(names, lanes.map(laneName));
    if (focused) root.querySelector(`[data-focus="${focused}"]`)?.focus({ preventScroll: true });
    fill(chosenCounts, summary(state));
    fill(legend, labelCounts(timeline.labels, "rows"));
    fill(footer, key(timeline, bins));
    warning.hidden = state.exact;
    tools.forEach((own) => own.setAttribute("aria-pressed", own.textContent === tool));
    all.disabled = further.disabled = isWhole();
    toSelection.disabled = !timeline.selected;
    drawOutline();
  }

  function redraw() {
    frame ||= requestAnimationFrame(draw);
  }

  const sizes = new ResizeObserver(redraw);
  sizes.observe(field);
  return {
    update(data) {
      const { stretches, bins } = data.timeline;
      if (String(stretches) !== String(state?.timeline.stretches)) {
        scale = createScale(stretches);
        range = data.detail ? data.detail.shown.map(scale.place) : [0, scale.length];
        if (range[0] >= range[1]) range = [0, scale.length];
      }
      [state, brush] = [data, data.brush];
      [whole, detail] = [groupBins(bins), data.detail && groupBins(data.detail)];
      redraw();
    },
    stop() {
      cancelAnimationFrame(frame);
      clearTimeout(rest);
      sizes.disconnect();
    },
  };
});
