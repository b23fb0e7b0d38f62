// The findings beside the map. Pointing at one lights its rows, and a click opens it in Review.

import { el, fill } from "./dom.js";
import { strengthBadge } from "./finding.js";

export function createTopFindings({ onPoint, onOpen }) {
  const node = el(".top-findings.panel", { role: "group", "aria-label": "Findings" });
  let drawn;

  function item(line) {
    const [point, leave] = [() => onPoint(line.number), () => onPoint(null)];
    return el(
      line.waiting ? "button" : "button.decided",
      {
        onpointerenter: point,
        onfocus: point,
        onpointerleave: leave,
        onblur: leave,
        onclick: () => onOpen(line.number),
      },
      el(".heading", {}, el("b", {}, line.title), strengthBadge(line)),
      line.summary,
      line.decided && el(".outcome", {}, line.decided),
    );
  }

  function draw({ state: { findings } }) {
    if (JSON.stringify(findings) === drawn) return;
    drawn = JSON.stringify(findings);
    const weak = findings.filter(({ is_strong }) => !is_strong);
    fill(
      node,
      findings.filter(({ is_strong }) => is_strong).map(item),
      weak.length > 0 && el("small", {}, "Weak: most of their labels may be right"),
      weak.map(item),
    );
  }

  return { node, draw, stop() {} };
}
