// A small map that marks where a row or group lies.

import { el } from "./dom.js";

const [WIDTH, HEIGHT, EDGE] = [420, 225, 10];
const backdrops = new WeakMap(); // drawn once, since a card has one frame to appear in

function dots(canvas, places, colour, size) {
  const pen = canvas.getContext("2d", { willReadFrequently: true }); // stays off the GPU
  pen.fillStyle = colour;
  for (const [x, y] of places) {
    const [left, top] = [x * (WIDTH - 2 * EDGE), (1 - y) * (HEIGHT - 2 * EDGE)];
    pen.fillRect(EDGE + left - size / 2, EDGE + top - size / 2, size, size);
  }
  return canvas;
}

export function minimap(places, backdrop, style) {
  const blank = () => el("canvas", { width: WIDTH, height: HEIGHT });
  if (!backdrops.has(backdrop)) {
    backdrops.set(backdrop, dots(blank(), backdrop, `${style.getPropertyValue("--clean")}70`, 2));
  }
  const marks = dots(
    blank(),
    places,
    style.getPropertyValue("--accent"),
    places.length > 1 ? 5 : 12,
  );
  return el(
    ".minimap",
    { role: "img", "aria-label": "Its place on the map" },
    backdrops.get(backdrop),
    marks,
  );
}
