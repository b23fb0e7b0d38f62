// The parts of a card that speak of a finding.

import { count, el, percent } from "./dom.js";

export const OWN_LABEL = "{label}";

export function strengthBadge({ strength, is_strong }) {
  return el(
    `span.strength${is_strong ? ".strong" : ""}`,
    { title: "An estimate of the share of its rows that are wrong" },
    `${is_strong ? "strong" : "weak"} ${percent(strength, 0)}`,
  );
}

export function findingHeadline(finding, key) {
  return [
    el(".verdict.sentence", {}, finding.summary),
    el(
      "div",
      {},
      el("span.quiet", {}, `Finding ${key} · ${finding.title} `),
      strengthBadge(finding),
      ` ${finding.advice}`,
    ),
  ];
}

// `leftOut` holds the labels that are unticked.
export function labelBoxes({ counts }, leftOut, onChange) {
  if (counts.length < 2 && !leftOut.size) return null;
  return counts.map(([label, rows]) => {
    const onchange = ({ target }) => {
      if (target.checked) leftOut.delete(label);
      else leftOut.add(label);
      onChange();
    };
    const box = el("input", { type: "checkbox", checked: !leftOut.has(label), onchange });
    return el("label", {}, box, ` ${label} `, el("span.quiet", {}, count(rows)));
  });
}

export function grounds({ evidence, conditions }) {
  const rule = conditions.length > 0 && `where ${conditions.join("; or where ")}.`;
  return el(
    "section.grounds",
    {},
    el("h4", {}, "The evidence"),
    el(
      "ul",
      {},
      evidence.map((sentence) => el("li", {}, sentence)),
    ),
    rule && el(".quiet", {}, el("b", {}, "As a rule: "), rule),
  );
}
