// The review queue as the browser knows it: the server's cards, less what was decided here and
// has not come back yet. The card on screen changes only when the analyst acts.

import { pending, post } from "./outbox.js";

const isReversal = ({ how }) => how === "undo" || how === "redo";

export class Queue {
  // `start` is the key of the card to begin with, if it is in this queue.
  constructor(data, sendPosition, start) {
    this.sendPosition = sendPosition;
    this.unseen = pending(data.workspace).filter(({ dataset }) => dataset === data.stamp.dataset);
    this.passed = new Set();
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
    if (this.awaited?.until(data)) {
      this.current = data.cards.find(({ key }) => key === this.awaited.key) ?? null;
      this.awaited = null;
    }
    // The same card, with whatever the server now knows of its neighbours.
    if (this.current && !this.unseen.length && !this.decisionOn(this.current)) {
      this.current = data.cards.find(({ key }) => key === this.current.key) ?? this.current;
    }
    if (!this.current) this.#next();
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
    return this.data.cards.filter(({ key }) => !gone.has(key) && !this.passed.has(key));
  }

  get remaining() {
    return this.data.total - this.data.cards.length + this.waiting.length;
  }

  // The decision that stands on a card that the analyst has gone back to.
  decisionOn(card) {
    return [...this.made.values()].findLast(
      (made) => made.key === card.key && made.kind !== "note" && !made.undone,
    );
  }

  decide(decision) {
    const { how } = this.data;
    const card = this.current;
    const earlier = decision.kind !== "note" && this.decisionOn(card);
    // A group's decision passes over decided rows, so the earlier one has to go first.
    if (earlier && how === "group") this.#reverse("undo", earlier.id);
    const operation = this.#post({ ...decision, how, key: card.key, seen: this.seen.get(card) });
    this.made.set(operation.id, { ...operation, card });
    if (decision.kind === "note") return;
    // These may stay in the server's queue, and should not come straight back.
    if (decision.without?.length || this.data.keeps_decided) this.#pass(card);
    this.trail.push(card);
    this.ahead = this.ahead.filter((other) => !this.decisionOn(other));
    this.#next();
  }

  skip() {
    if (!this.decisionOn(this.current)) this.#pass(this.current);
    this.trail.push(this.current);
    this.#next();
  }

  back() {
    this.#show(this.trail.pop());
  }

  undo() {
    // Another tab of this browser may have acted since.
    const { undo } = this.stacks;
    const entry = undo.findLast(({ id }) => this.made.has(id)) ?? undo.at(-1);
    const operation = this.#reverse("undo", entry.id);
    const made = this.made.get(entry.id);
    if (made) this.#show(made.card);
    else this.#await(({ known }) => known.includes(operation.id), entry.key);
    return entry;
  }

  redo() {
    const entry = this.stacks.redo.at(-1);
    const operation = this.#reverse("redo", entry.id);
    const made = this.made.get(entry.id);
    if (!made) this.#await(({ known }) => known.includes(operation.id));
    else if (made.key === this.current?.key && made.kind !== "note") {
      this.trail.push(this.current);
      this.#next();
    }
    return entry;
  }

  splitCurrent() {
    const { key } = this.current;
    this.split.add(key);
    this.#await(({ split }) => split.includes(key), `${key}a`);
    this.#tell();
  }

  startOver() {
    // What is left of a group is a new question, whose answer must not replace the first.
    this.made.clear();
    this.trail = [];
    this.passed.clear();
    this.#await(({ passed }) => passed === 0);
    this.#tell();
  }

  #post(operation) {
    const posted = post(this.data.workspace, { ...this.data.stamp, ...operation });
    this.unseen.push(posted);
    return posted;
  }

  #reverse(how, id) {
    if (this.made.has(id)) this.made.get(id).undone = how === "undo";
    return this.#post({ how, key: id });
  }

  #pass(card) {
    this.passed.add(card.key);
    this.#tellSoon();
  }

  #show(card) {
    if (this.current && this.current.key !== card.key) this.ahead.push(this.current);
    this.ahead = this.ahead.filter(({ key }) => key !== card.key);
    this.trail = this.trail.filter(({ key }) => key !== card.key);
    if (this.passed.delete(card.key)) this.#tellSoon();
    [this.current, this.awaited] = [card, null];
  }

  #await(until, key) {
    [this.current, this.ahead, this.awaited] = [null, [], { until, key }];
  }

  #next() {
    this.current = this.awaited ? null : (this.ahead.pop() ?? this.waiting[0] ?? null);
  }

  #tell() {
    this.sendPosition({ queue: this.data.queue, passed: [...this.passed], split: [...this.split] });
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
