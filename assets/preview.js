// Receives the map's points and the binned table, which are large and seldom change.

import { component } from "./dom.js";

export const latest = { version: null, preview: null, arrivals: new EventTarget() };

export default component(() => ({
  update(data) {
    Object.assign(latest, data);
    latest.arrivals.dispatchEvent(new Event("preview"));
  },
}));
