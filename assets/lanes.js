// Drawing the timeline: bars, the schedule's bands, its exceptions and the axis.

import { count, counted, el } from "./dom.js";
import { classColour } from "./plotting.js";
import { DAY, clock, day, duration } from "./timescale.js";

export const AXIS = 36;
const BARS = 24;
const NAMES = 16;
const MOST_NAME_LINES = 4;
const PAD = 4;
const DATE = 76;
const LETTER = 6.4; // pixels, to tell whether a name fits

export function svg(spec, attributes = {}, ...children) {
  const [tag, ...classes] = spec.split(".");
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  node.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}

export const labelColour = ({ rank }) => (rank === null ? "var(--clean)" : classColour(rank));
export const dot = (label) => el("i", { style: `background:${labelColour(label)}` });

export function period({ dated }, first, last) {
  const date = (second) => (dated ? `${day(second)} ` : "");
  if (first === last) return date(first) + clock(first);
  const lastDate = day(first) === day(last) ? "" : date(last);
  return `${date(first)}${clock(first)} to ${lastDate}${clock(last)}`;
}

// What is named above a lane's bars: its windows, and the traffic that carries on beyond them.
function bandsOf({ windows, handovers, labels }, lane) {
  const own = windows.filter((band) => band.lane === lane);
  const carried = handovers
    .filter(({ beyond }) => beyond.lane === lane && labels[beyond.label].benign)
    .map(({ beyond }) => ({ ...beyond, carried: true }));
  return [...own, ...carried]
    .map((band) => ({
      ...band,
      text: band.carried
        ? `same pace, labelled ${labels[band.label].name}`
        : labels[band.label].name,
    }))
    .sort((first, second) => first.start - second.start);
}

// Each name goes on the first line with room for it. A label's second opens no line of its own.
function placeNames(bands, x, width, most) {
  const shown = bands.filter(({ start, end }) => x(end + 1) >= 0 && x(start) <= width);
  const isMain = (band) =>
    !shown.some((other) => other.text === band.text && other.rows > band.rows);
  const placed = [];
  for (const band of shown.toSorted((first, second) => isMain(second) - isMain(first))) {
    const size = Math.min(band.text.length, 36) * LETTER + 10;
    const left = Math.max(0, Math.min(x(band.start), width - size));
    const inTheWay = placed.filter((own) => own.left < left + size && left < own.left + own.size);
    let line = 0;
    while (inTheWay.some((name) => name.line === line)) line += 1;
    if (line < (isMain(band) ? most : 1)) placed.push({ band, left, line, size });
  }
  return placed;
}

// Heights follow from the whole capture, so that zooming moves no lane.
export function stackLanes(timeline, wholeX, width) {
  let bottom = AXIS;
  return timeline.lanes.map((lane) => {
    const bands = bandsOf(timeline, lane.lane);
    const names = placeNames(bands, wholeX, width, MOST_NAME_LINES);
    const lines = Math.max(0, ...names.map(({ line }) => line + 1));
    const top = bottom;
    bottom += lines * NAMES + BARS + 2 * PAD;
    return { ...lane, bands, lines, top, bottom };
  });
}

// For each lane, a map from a bin's start to its entries.
export function groupBins(bins) {
  const lanes = new Map();
  bins.rows.forEach((rows, at) => {
    const [lane, start] = [bins.lane[at], bins.start[at]];
    const own = lanes.get(lane) ?? lanes.set(lane, new Map()).get(lane);
    const entries = own.get(start) ?? own.set(start, []).get(start);
    entries.push({
      rows,
      label: bins.label[at],
      oddity: bins.oddity[at],
      selected: bins.selected[at],
    });
  });
  return { width: bins.width, shown: bins.shown, lanes };
}

export const total = (entries) => entries.reduce((sum, { rows }) => sum + rows, 0);

function drawBars(lane, { timeline, selecting, bins, x, width }) {
  const { labels } = timeline;
  const shown = [...(bins.lanes.get(lane.lane) ?? [])].filter(
    ([start]) => x(start + bins.width) > 0 && x(start) < width,
  );
  const tallest = Math.max(4, ...shown.map(([, entries]) => total(entries)));
  const tone = ({ label, selected }) => {
    if (selecting) return selected ? "lit" : "dim";
    return labels[label].benign || labels[label].rank === null ? "faint" : "lit";
  };
  const paths = new Map();
  const marks = [];
  for (const [start, entries] of shown) {
    const [left, room] = [x(start), x(start + bins.width) - x(start)];
    const size = Math.max(2, room > 5 ? room - 1 : room);
    const rows = total(entries);
    const height = Math.max(4, BARS * Math.sqrt(rows / tallest));
    const isLit = (entry) => tone(entry) === "lit";
    let floor = lane.bottom - PAD;
    for (const entry of entries.toSorted((a, b) => isLit(b) - isLit(a) || a.label - b.label)) {
      const share = (height * entry.rows) / rows;
      const part = isLit(entry) ? Math.max(2, share) : share;
      const key = `${tone(entry)} ${entry.label}`;
      paths.set(key, `${paths.get(key) ?? ""}M${left},${floor}h${size}v${-part}h${-size}z`);
      floor -= part;
    }
    const odd = entries.filter(({ oddity }) => oddity).sort((a, b) => b.selected - a.selected)[0];
    if (odd) {
      marks.push(
        svg(`circle.exception.${tone(odd) === "dim" ? "dim" : "lit"}`, {
          cx: left + size / 2,
          cy: lane.bottom - PAD - BARS + 3,
          r: 3.2,
          style: `fill:${labelColour(labels[odd.label])}`,
        }),
      );
    }
  }
  const bars = [...paths].map(([key, d]) => {
    const [tone, label] = key.split(" ");
    return svg(`path.${tone}`, { d, style: `fill:${labelColour(labels[label])}` });
  });
  return [bars, marks];
}

// As wide as its bars, which end with their bins.
export function bandEnds({ start, end }, { x, bins }) {
  const [first, last] = [start, end].map((at) => Math.floor(at / bins.width) * bins.width);
  return [x(first), Math.max(x(first) + 3, x(last + bins.width))];
}

function drawBand(band, lane, view) {
  const [left, right] = bandEnds(band, view).map((at) =>
    Math.max(-5, Math.min(view.width + 5, at)),
  );
  return svg(band.carried ? "rect.band.carried" : "rect.band", {
    x: left,
    width: right - left,
    y: lane.bottom - PAD - BARS - 1,
    height: BARS + 2,
    rx: 2,
    style: `--label:${labelColour(view.timeline.labels[band.label])}`,
  });
}

function drawHandover({ at }, lane, { x }) {
  const top = lane.bottom - PAD - BARS - 2;
  return svg("path.handover", { d: `M${x(at)},${lane.bottom - 1}V${top + 6}l-4,-6h8l-4,6` });
}

function drawAxis({ timeline, scale, range, x, width, height }) {
  const perPixel = (range[1] - range[0]) / width;
  let free = -Infinity;
  const fits = (left, size) => left >= free && left + size <= width && (free = left + size);
  const ticks = scale.ticks(...range, 64 * perPixel).map(({ second, text }) => [
    svg("path.grid", { d: `M${x(second)},${AXIS - 4}V${height}` }),
    text &&
      fits(Math.max(0, x(second) - text.length * 3.5), text.length * 7 + 6) &&
      svg("text.tick", { x: Math.max(text.length * 3.5, x(second)), y: AXIS - 8 }, text),
  ]);
  free = -Infinity;
  const days = (timeline.dated ? scale.days(...range) : []).map((second, at, all) => {
    // A date may give way to the one before, as long as it stays over the start of its own day.
    const left = Math.max(free, x(second) + 2);
    const [next, after] = [1, 2].map((step) => x(all[at + step] ?? Infinity));
    const isOwn = left - x(second) <= 2 || left + DATE <= next;
    // Nor may it lie over a far later day, unless that has room for its own date beside it.
    const leaps = all[at + 1] - second > 2 * DAY;
    const misleads = leaps && left + DATE > next && left + 2 * DATE > after;
    const text = svg("text.day", { x: left, y: 12 }, day(second));
    return isOwn && !misleads && fits(left, DATE) && text;
  });
  const breaks = scale.breaks.map(([from, to]) =>
    svg("rect.break", { x: x(from), width: x(to) - x(from), y: AXIS, height: height - AXIS }),
  );
  return [ticks, days, breaks];
}

export function drawLanes(view) {
  const { timeline, lanes, width } = view;
  const drawn = lanes.map((lane) => [
    svg("path.grid", { d: `M0,${lane.top}H${width}` }),
    lane.bands.map((band) => drawBand(band, lane, view)),
    drawBars(lane, view),
    timeline.handovers
      .filter((handover) => handover.lane === lane.lane)
      .map((handover) => drawHandover(handover, lane, view)),
  ]);
  return [drawAxis(view), drawn];
}

export function bandNames({ timeline, lanes, x, width }, onPick) {
  return lanes.map((lane) =>
    placeNames(lane.bands, x, width, lane.lines).map(({ band, left, line, size }) => {
      const top = lane.top + PAD - 1 + (lane.lines - 1 - line) * NAMES;
      const colour = labelColour(timeline.labels[band.label]);
      const about = `${counted(band.rows, "row")}, ${period(timeline, band.start, band.end)}`;
      return el(
        band.carried ? "button.band-name.carried" : "button.band-name",
        {
          style: `left:${left}px;top:${top}px;max-width:${size + 8}px;--label:${colour}`,
          title: `${band.text}: ${about}`,
          "aria-label": `Select ${lane.name}, ${band.text}: ${about}`,
          "data-focus": `${lane.lane} ${band.label} ${band.start}`,
          onclick: () => onPick(band),
        },
        band.text,
      );
    }),
  );
}

const ODDITIES = [null, "in another label's window", "outside its windows"];

// What lies at that place in a lane, or nothing.
export function describe({ timeline, bins, scale, x }, lane, left) {
  const { labels } = timeline;
  const away = (from, to) => Math.max(x(from) - left, left - x(to), 0);
  const [start, entries] =
    [...(bins.lanes.get(lane.lane) ?? [])]
      .filter(([at]) => away(at, at + bins.width) < 5)
      .sort(([a], [b]) => away(a, a + bins.width) - away(b, b + bins.width))[0] ?? [];
  const gap = scale.breaks.find(([from, to]) => !away(from, to));
  if (!entries) return gap && `No flows for ${duration(gap[1] - gap[0])}`;
  const lines = [...Map.groupBy(entries, ({ label }) => label)].map(([label, own]) => {
    const odd = own.find(({ oddity }) => oddity);
    const chosen = total(own.filter(({ selected }) => selected));
    return el(
      "div",
      {},
      dot(labels[label]),
      el("b", {}, count(total(own))),
      ` ${labels[label].name}`,
      chosen > 0 && el("small", {}, ` · ${count(chosen)} selected`),
      odd && el("small", {}, ` · ${ODDITIES[odd.oddity]}`),
    );
  });
  const handovers = timeline.handovers
    .filter((handover) => handover.lane === lane.lane && away(handover.at, handover.at) < 6)
    .map(({ at, before, after }) =>
      el(
        "p",
        {},
        `At ${clock(at)} the traffic carries on, but its label changes from `,
        `${labels[before].name} to ${labels[after].name}.`,
      ),
    );
  return [
    el("b", {}, lane.name),
    el(".quiet", {}, period(timeline, start, start + bins.width - 1)),
    lines,
    handovers,
  ];
}
