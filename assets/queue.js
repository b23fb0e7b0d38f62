// The review queue as the browser knows it: the server's cards, less what was decided here and
// has not come back yet. The card on screen changes only when the analyst acts.

import { pending, post } from "./outbox.js";

const isReversal = ({ how }) => how === "undo" || how === "redo";

export class Queue {
  // `start` is the key of the card to begin with, if it is in this queue.
  constructor(data, sendPosition, start) {
    this.sendPosition = sendPosition;
    this.unseen = pending(data.workspace).filter(({ dataset }) => dataset === data.stamp.dataset);
    this.skipped = new Set();
    this.unticked = new Map(); // a group's key → the rows left out of it
    this.untickedLabels = new Map(); // likewise
    this.order = { start: data.start, sort: data.sort, reverse: data.reverse };
    this.split = new Set();
    this.trail = []; // cards left behind, for "back"
    this.ahead = []; // cards to return to after "back" or "undo"
    this.made = new Map(); // id → a decision made here, with its card
    this.seen = new WeakMap(); // card → the last action that it takes into account
    this.current = data.cards.find(({ key }) => key === start) ?? null;
    this.awaited = null; // until it holds of the server's data, no card is shown
    this.update(data);
    // The server remembers a position from an earlier visit, which this queue knows nothing of.
    if (data.passed || data.split.length) {
      this.#await(({ passed, split }) => !passed && !split.length);
      this.#tell();
    }
  }

  update(data) {
    this.data = data;
    data.cards.forEach((card) => this.seen.set(card, data.last));
    data.refused.forEach((id) => this.made.delete(id));
    const settled = new Set([...data.known, ...data.refused]);
    this.unseen = this.unseen.filter(({ id }) => !settled.has(id));
    // History, in any tab, can take back what was decided here.
    for (const id of data.known) {
      if (!this.unseen.some(({ key }) => key === id)) this.#mark(id, data.undone.includes(id));
    }
    if (this.awaited?.until(data)) {
      this.current = data.cards.find(({ key }) => key === this.awaited.key) ?? null;
      this.awaited = null;
    }
    // The same card, with whatever the server now knows of it, unless the analyst has marked it.
    if (
      this.current &&
      !this.unseen.length &&
      !this.decisionOn(this.current) &&
      !this.leftOut.size &&
      !this.labelsLeftOut.size
    ) {
      this.current = data.cards.find(({ key }) => key === this.current.key) ?? this.current;
    }
    if (!this.current) this.#next();
  }

  // The keys that the server still has waiting, though the analyst has been through them: what
  // is left of a group is a new question, to be asked only after "start over".
  get passed() {
    const lingering = [...this.made.values()].filter((made) => made.lingers && !made.undone);
    return new Set([...this.skipped, ...lingering.map(({ key }) => key)]);
  }

  get leftOut() {
    const { key } = this.current;
    if (!this.unticked.has(key)) {
      this.unticked.set(key, new Set(this.decisionOn(this.current)?.without));
    }
    return this.unticked.get(key);
  }

  get labelsLeftOut() {
    const { key } = this.current;
    if (!this.untickedLabels.has(key)) {
      this.untickedLabels.set(key, new Set(this.decisionOn(this.current)?.without_labels));
    }
    return this.untickedLabels.get(key);
  }

  // How many of the card's rows a decision would reach.
  get rows() {
    const { size, finding, examples } = this.current;
    const { leftOut, labelsLeftOut } = this;
    if (!labelsLeftOut.size) return size - leftOut.size;
    const twice = examples.filter(({ row, label }) => leftOut.has(row) && labelsLeftOut.has(label));
    const kept = finding.counts.filter(([label]) => !labelsLeftOut.has(label));
    return Math.max(0, kept.reduce((sum, [, rows]) => sum + rows, twice.length) - leftOut.size);
  }

  // With those written here, which a card that was left behind has not heard of.
  get notes() {
    const { key, notes } = this.current;
    const written = [...this.made.values()]
      .filter((made) => made.key === key && made.note && !made.undone)
      .map(({ note, rows }) => ({ who: "You", text: note, rows }));
    return [...notes.filter(({ action }) => !this.made.has(action)), ...written];
  }

  // What undo and redo would act on, last first, once the server has caught up.
  get stacks() {
    const [undo, redo] = [[...this.data.undoable], [...this.data.redoable]];
    for (const operation of this.unseen) {
      if (isReversal(operation)) {
        const [from, to] = operation.how === "undo" ? [undo, redo] : [redo, undo];
        const place = from.findIndex(({ id }) => id === operation.key);
        if (place >= 0) to.push(...from.splice(place, 1));
      } else {
        undo.push(operation);
        redo.length = 0;
      }
    }
    return { undo, redo };
  }

  // The actions that the undo and redo keys would act on. A spot check reaches only its answers.
  get reversible() {
    const { how } = this.data;
    const within = (entries) =>
      entries.filter((entry) => how !== "spot check" || entry.how === how);
    const [undo, redo] = [within(this.stacks.undo), within(this.stacks.redo)];
    // Another tab of this browser may have acted since.
    return { undo: undo.findLast(({ id }) => this.made.has(id)) ?? undo.at(-1), redo: redo.at(-1) };
  }

  // Whether the card that an action decided can be put on screen.
  canShow(entry) {
    return this.made.has(entry.id) || (entry.how === this.data.how && entry.how !== "group");
  }

  get waiting() {
    const standing = new Set(this.stacks.undo.map(({ id }) => id));
    const gone = new Set(
      this.unseen.flatMap((operation) => {
        const decision = operation.how === "redo" ? this.made.get(operation.key) : operation;
        const counts = decision?.kind && decision.kind !== "note" && standing.has(decision.id);
        return counts && (decision.how === "group") === (this.data.how === "group")
          ? [decision.key]
          : [];
      }),
    );
    const { passed } = this;
    return this.data.cards.filter(({ key }) => !gone.has(key) && !passed.has(key));
  }

  get remaining() {
    return this.data.total - this.data.cards.length + this.waiting.length;
  }

  // The decision that stands on a card that the analyst has gone back to.
  decisionOn(card) {
    return [...this.made.values()].findLast(
      (made) => made.key === card.key && made.kind !== "note" && !made.undone && !made.closed,
    );
  }

  decide(decision) {
    const { how } = this.data;
    const card = this.current;
    const earlier = decision.kind !== "note" && this.decisionOn(card);
    // A group's decision passes over decided rows, so the earlier one has to go first.
    if (earlier && how === "group") this.#reverse("undo", earlier.id);
    const [rows, seen] = [this.rows, this.seen.get(card)];
    const leftOut = { without: [...this.leftOut], without_labels: [...this.labelsLeftOut] };
    const operation = this.#post({ ...decision, how, key: card.key, ...leftOut, seen });
    const lingers = decision.kind !== "note" && (rows < card.size || this.data.keeps_decided);
    this.made.set(operation.id, { ...operation, card, rows, lingers, undone: false });
    if (decision.kind === "note") return;
    if (lingers) this.#tellSoon();
    this.trail.push(card);
    this.ahead = this.ahead.filter((other) => !this.decisionOn(other));
    this.#next();
  }

  skip() {
    if (!this.decisionOn(this.current)) {
      this.skipped.add(this.current.key);
      this.#tellSoon();
    }
    this.trail.push(this.current);
    this.#next();
  }

  back() {
    this.#show(this.trail.pop());
  }

  undo(entry) {
    const operation = this.#reverse("undo", entry.id);
    const made = this.made.get(entry.id);
    const key = this.canShow(entry) ? entry.key : null;
    if (made) this.#show(made.card);
    else this.#await(({ known }) => known.includes(operation.id), key);
  }

  redo(entry) {
    const operation = this.#reverse("redo", entry.id);
    const made = this.made.get(entry.id);
    if (!made) this.#await(({ known }) => known.includes(operation.id));
    else if (made.key === this.current?.key && made.kind !== "note") {
      this.trail.push(this.current);
      this.#next();
    }
  }

  // The queue goes on from that line of the ranked table.
  jump(start) {
    const isItsPart = (key) => String(parseInt(key)) === start;
    if (this.current && isItsPart(this.current.key)) return;
    if (this.current) this.trail.push(this.current);
    [...this.skipped].filter(isItsPart).forEach((key) => this.skipped.delete(key));
    // What is left of a group is a new question, whose answer must not replace the first.
    for (const made of this.made.values()) {
      if (made.lingers && isItsPart(made.key)) this.#close(made);
    }
    this.trail = this.trail.filter(({ key }) => !isItsPart(key));
    this.#reorder({ start });
  }

  #close(made) {
    Object.assign(made, { lingers: false, closed: true });
    this.unticked.delete(made.key);
    this.untickedLabels.delete(made.key);
  }

  // What is unticked on that card, if it was ever on screen and is still to be decided.
  untickedOn(key) {
    if (this.decisionOn({ key })) return { without: [], without_labels: [] };
    const [rows, labels] = [this.unticked.get(key), this.untickedLabels.get(key)];
    return { without: [...(rows ?? [])], without_labels: [...(labels ?? [])] };
  }

  sort(sort, reverse) {
    this.#reorder({ start: null, sort, reverse });
  }

  #reorder(change) {
    const order = Object.assign(this.order, change);
    const hasHeard = (data) =>
      Object.keys(order).every((name) => data[name] === order[name]) &&
      data.passed === this.passed.size;
    this.#await(hasHeard);
    this.#tell();
    this.update(this.data); // if it has heard the same before, it will send nothing new
  }

  splitCurrent() {
    const { key } = this.current;
    this.split.add(key);
    for (const half of "ab") {
      this.untickedLabels.set(key + half, new Set(this.labelsLeftOut));
    }
    this.#await(({ split }) => split.includes(key), `${key}a`);
    this.#tell();
  }

  startOver() {
    // What is left of a group is a new question, whose answer must not replace the first.
    [this.made, this.unticked, this.untickedLabels].forEach((map) => map.clear());
    this.trail = [];
    this.skipped.clear();
    this.#await(({ passed }) => passed === 0);
    this.#tell();
  }

  #post(operation) {
    const posted = post(this.data.workspace, { ...this.data.stamp, ...operation });
    this.unseen.push(posted);
    return posted;
  }

  #reverse(how, id) {
    this.#mark(id, how === "undo");
    return this.#post({ how, key: id });
  }

  #mark(id, undone) {
    const made = this.made.get(id);
    if (made?.lingers && made.undone !== undone) this.#tellSoon();
    if (made) made.undone = undone;
  }

  #show(card) {
    if (this.current && this.current.key !== card.key) this.ahead.push(this.current);
    this.ahead = this.ahead.filter(({ key }) => key !== card.key);
    this.trail = this.trail.filter(({ key }) => key !== card.key);
    if (this.skipped.delete(card.key)) this.#tellSoon();
    [this.current, this.awaited] = [card, null];
  }

  #await(until, key) {
    [this.current, this.ahead, this.awaited] = [null, [], { until, key }];
  }

  #next() {
    this.current = this.awaited ? null : (this.ahead.pop() ?? this.waiting[0] ?? null);
  }

  #tell() {
    const [passed, split] = [[...this.passed], [...this.split]];
    this.sendPosition({ queue: this.data.queue, passed, split, ...this.order });
  }

  #tellSoon() {
    this.timer ??= setTimeout(() => {
      this.timer = null;
      this.#tell();
    }, 500);
  }

  stop() {
    clearTimeout(this.timer);
  }
}
