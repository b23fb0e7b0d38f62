// The triage rule over the binned table. This is the one rule written twice: a browser test
// holds it equal to `ScanResult.status`. Held-out rows are counted apart.

export const STATUSES = ["clean", "noisy", "hard", "unlabelled"];
export const MAP_STATUSES = [...STATUSES, "held-out"];
const [CLEAN, NOISY, HARD, UNLABELLED, APART] = [0, 1, 2, 3, 4];
const [LABELLED, DIFFERS, WRONG, PROPOSAL_WRONG, HELD_OUT, FLAGGED] = [1, 2, 4, 8, 16, 32];

// `limits` holds places among the sliders' steps, as the cells do.
export function triage(cells, limits) {
  return Uint8Array.from(cells.flags, (flags, cell) => {
    if (flags & HELD_OUT) return APART;
    if (!(flags & LABELLED)) return UNLABELLED;
    if (cells.support[cell] >= limits.support) return flags & FLAGGED ? HARD : CLEAN;
    const correctable =
      flags & DIFFERS &&
      cells.entropy[cell] <= limits.entropy &&
      cells.confidence[cell] >= limits.confidence;
    return correctable ? NOISY : HARD;
  });
}

export function tally(cells, status) {
  const totals = { byStatus: MAP_STATUSES.map(() => 0), wrong: 0, caught: 0, left: 0 };
  cells.rows.forEach((rows, cell) => {
    const noisy = status[cell] === NOISY;
    const flags = cells.flags[cell];
    totals.byStatus[status[cell]] += rows;
    if (flags & HELD_OUT) return;
    if (flags & WRONG) totals.wrong += rows;
    if (flags & WRONG && noisy) totals.caught += rows;
    if (flags & (noisy ? PROPOSAL_WRONG : WRONG)) totals.left += rows;
  });
  return totals;
}
