// The log of actions, each with its own Undo.

import { component, el, fill, table } from "./dom.js";

const when = (at) => new Date(at).toLocaleString([], { dateStyle: "medium", timeStyle: "medium" });

export default component((root, send) => ({
  update(actions) {
    const lines = actions.map((action) =>
      el(
        action.undone ? "tr.undone" : "tr",
        {},
        el("td.quiet", {}, `#${action.number}`),
        el("td.wraps", {}, when(action.at)),
        el("td.wraps", {}, action.who),
        el("td", {}, action.how),
        el(
          "td.wraps",
          {},
          el("b", {}, action.what),
          action.about && el(".quiet", {}, action.about),
        ),
        el("td.wraps", {}, action.note),
        el("td.quiet.wraps", {}, action.scan),
        el(
          "td",
          {},
          action.reversible &&
            el(
              "button",
              { onclick: () => send("reverse", action) },
              action.undone ? "Redo" : "Undo",
            ),
        ),
      ),
    );
    const heads = ["", "When", "Who", "How", "What", "Note", "Scan and sliders", ""];
    fill(root, el(".history.scrolls.tall", {}, table(heads, lines)));
  },
}));
