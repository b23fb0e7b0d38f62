// The triage rule over the binned table. This is the one rule written twice: a browser test
// holds it equal to ncrt_core/methods/triage.py.

export const STATUSES = ["clean", "noisy", "hard", "unlabelled"];
const [CLEAN, NOISY, HARD, UNLABELLED] = [0, 1, 2, 3];
const [LABELLED, DIFFERS, WRONG, PROPOSAL_WRONG] = [1, 2, 4, 8];

// `limits` holds places among the sliders' steps, as the cells do.
export function triage(cells, limits) {
  return Uint8Array.from(cells.flags, (flags, cell) => {
    if (!(flags & LABELLED)) return UNLABELLED;
    if (cells.support[cell] >= limits.support) return CLEAN;
    const correctable =
      flags & DIFFERS &&
      cells.entropy[cell] <= limits.entropy &&
      cells.confidence[cell] >= limits.confidence;
    return correctable ? NOISY : HARD;
  });
}

export function tally(cells, status) {
  const totals = { byStatus: [0, 0, 0, 0], wrong: 0, caught: 0, left: 0 };
  cells.rows.forEach((rows, cell) => {
    const noisy = status[cell] === NOISY;
    const flags = cells.flags[cell];
    totals.byStatus[status[cell]] += rows;
    if (flags & WRONG) totals.wrong += rows;
    if (flags & WRONG && noisy) totals.caught += rows;
    if (flags & (noisy ? PROPOSAL_WRONG : WRONG)) totals.left += rows;
  });
  return totals;
}
