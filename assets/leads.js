// The table of leads. Its buttons select a value's rows, or only its exceptions.

import { component, count, el, fill, table } from "./dom.js";

// Rounded down, so that only "all" reads as 100%.
const share = (value) => (value === 1 ? "all" : `${(Math.floor(1000 * value) / 10).toFixed(1)}%`);

export default component((root, send) => ({
  update(leads) {
    const lines = leads.map((lead) => {
      const choose = (labels, words) =>
        el("button.link", { onclick: () => send("choice", [lead.filters, labels]) }, words);
      return el(
        "tr",
        {},
        el("td.quiet", {}, lead.by),
        el("td", {}, lead.value),
        el("td", {}, choose([], count(lead.rows))),
        el("td", {}, `${share(lead.share)} `, el("b", {}, lead.label)),
        el("td", {}, lead.exceptions && choose(lead.other_labels, lead.exceptions)),
      );
    });
    const heads = ["By", "Value", "Rows", "Usual label", "Exceptions (click to select)"];
    fill(
      root,
      leads.length ? el(".leads.scrolls.tall", {}, table(heads, lines)) : "No value occurs twice.",
    );
  },
}));
