// "Labelled X, looks like Y": a count is a button that selects its rows.

import { component, count, el, fill, table } from "./dom.js";

export default component((root, send) => ({
  update({ index, columns, data }) {
    const most = Math.log1p(Math.max(...data.flat()));
    const cell = (rows, given, proposed) =>
      el(
        "td",
        {},
        rows > 0 &&
          el(
            "button",
            {
              style: `--weight:${Math.round((55 * Math.log1p(rows)) / most)}%`,
              "aria-label": `${rows} labelled ${given} look like ${proposed}`,
              onclick: () => {
                send("pair", [given, proposed]);
                document
                  .querySelector(".ncrt-title")
                  .scrollIntoView({ behavior: "smooth", block: "end" });
              },
            },
            count(rows),
          ),
      );
    const lines = index.map((given, line) =>
      el(
        "tr",
        {},
        el("th", {}, given),
        data[line].map((rows, place) => cell(rows, given, columns[place])),
      ),
    );
    fill(root, el(".matrix.scrolls", {}, table(["Labelled ↓  Looks like →", ...columns], lines)));
  },
}));
