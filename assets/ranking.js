// The ranked table above the card: sort it, jump to a line, or tick several and decide them.

import { count, counted, el, fill } from "./dom.js";
import { strengthBadge } from "./finding.js";

const HEADS = { rank: "#", check: "Check", rows: "Rows", strength: "Strength" };

export function createRanking({ onSort, onJump, onDecide }) {
  const [scroller, bar] = [el(".scrolls"), el(".ticked", { hidden: true })];
  const node = el(".ranking.panel", { hidden: true }, scroller, bar);
  const ticked = new Set();
  let [drawn, shownLine, shownQueue] = [];

  function showBar(lines) {
    const chosen = lines.filter(({ number, waiting }) => waiting && ticked.has(number));
    const button = (words, kind, those) => {
      const numbers = those.map(({ number }) => number);
      const onclick = () => onDecide(kind, numbers);
      return el("button", { disabled: !those.length, onclick }, words);
    };
    const suggesting = chosen.filter(({ suggested }) => suggested);
    bar.hidden = !chosen.length;
    fill(
      bar,
      el("b", {}, `${count(chosen.length)} ticked`),
      button(`Accept ${counted(suggesting.length, "suggestion")}…`, "accept", suggesting),
      button("Keep their labels…", "keep", chosen),
      button("Drop them…", "drop", chosen),
    );
  }

  function tableLine(line, lines) {
    const { number, waiting } = line;
    const onchange = ({ target }) => {
      if (target.checked) ticked.add(number);
      else ticked.delete(number);
      showBar(lines);
    };
    const checked = ticked.has(number);
    const name = `Tick line ${number}`;
    const onclick = ({ target }) => waiting && target.type !== "checkbox" && onJump(String(number));
    const left = line.decided && waiting > 0 && `, ${count(waiting)} left`;
    return el(
      waiting ? "tr.open" : "tr",
      { "data-number": number, onclick },
      el(
        "td",
        {},
        waiting > 0 && el("input", { type: "checkbox", checked, "aria-label": name, onchange }),
      ),
      el("td.quiet", {}, number),
      el("td", {}, waiting ? el("button.link", {}, line.title) : line.title),
      el("td.number", {}, count(line.rows)),
      el("td", {}, line.strength !== null && strengthBadge(line)),
      el("td.sentence", { title: line.summary }, line.summary),
      el("td.outcome", { title: line.decided }, line.decided, left),
    );
  }

  function draw({ lines, unlisted, sort, reverse }) {
    const head = ([name, words]) => {
      const isFalling = reverse !== ["rows", "strength"].includes(name);
      const order = name === sort && (isFalling ? "descending" : "ascending");
      const onclick = () => onSort(name, name === sort && !reverse);
      return el("th", { "aria-sort": order }, el("button.link", { onclick }, words));
    };
    const across = (words) => el("tr.divider", {}, el("td.quiet", { colspan: 7 }, words));
    const [strong, weak] = [true, false].map((is) =>
      lines.filter(({ is_strong }) => is_strong === is).map((line) => tableLine(line, lines)),
    );
    const heads = [el("th"), Object.entries(HEADS).map(head), el("th", {}, "Finding"), el("th")];
    const body = [
      strong,
      weak.length > 0 && across("Weak findings and groups: most of their labels may be right"),
      weak,
      unlisted > 0 && across(`${counted(unlisted, "more group")} will follow`),
    ];
    fill(scroller, el("table", {}, el("thead", {}, el("tr", {}, heads)), el("tbody", {}, body)));
    showBar(lines);
  }

  function show(data, key) {
    node.hidden = !data.lines?.length;
    if (node.hidden) return;
    if (data.queue !== shownQueue) ticked.clear();
    const content = JSON.stringify([
      data.queue,
      data.lines,
      data.unlisted,
      data.sort,
      data.reverse,
    ]);
    if (content !== drawn) draw(data);
    const current = scroller.querySelector(`[data-number="${parseInt(key)}"]`);
    scroller.querySelector("tr.own")?.classList.remove("own");
    current?.classList.add("own");
    // Not `scrollIntoView`, which would move the page too.
    if (current && key !== shownLine) {
      const top = current.offsetTop - scroller.querySelector("thead").offsetHeight;
      const bottom = current.offsetTop + 2 * current.offsetHeight - scroller.clientHeight;
      scroller.scrollTop = Math.min(Math.max(scroller.scrollTop, bottom), top);
    }
    [drawn, shownLine, shownQueue] = [content, key, data.queue];
  }

  return { node, show };
}
