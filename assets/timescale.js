// A time axis with the long empty gaps cut out. A place on it is in seconds, gaps shortened.

export const DAY = 86400;
const STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200];
const BREAK = 0.012; // of the time that is left

const written = (second) => new Date(second * 1000).toISOString();
export const day = (second) => written(second).slice(0, 10);
export const clock = (second, fine = true) => written(second).slice(11, fine ? 19 : 16);

export function duration(seconds) {
  const units = [
    [365 * DAY, "year"],
    [DAY, "day"],
    [3600, "hour"],
    [60, "minute"],
    [1, "second"],
  ];
  const [size, unit] = units.find(([size]) => seconds >= size) ?? units.at(-1);
  const number = Math.round(seconds / size);
  return `${number} ${unit}${number === 1 ? "" : "s"}`;
}

export function createScale(stretches) {
  const gap = BREAK * stretches.reduce((sum, [start, end]) => sum + end - start, 0);
  let length = -gap;
  const parts = stretches.map(([start, end]) => {
    const from = length + gap;
    length = from + end - start;
    return { start, end, from, to: length };
  });
  const [seconds, places] = [stretches.flat(), parts.flatMap(({ from, to }) => [from, to])];

  function convert(value, known, wanted) {
    const next = known.findIndex((knot) => knot > value);
    if (next <= 0) return wanted.at(next);
    const share = (value - known[next - 1]) / (known[next] - known[next - 1]);
    return wanted[next - 1] + share * (wanted[next] - wanted[next - 1]);
  }

  // Round times between two places, at least `apart` from each other.
  function ticks(low, high, apart) {
    const step = STEPS.find((size) => size >= apart) ?? DAY * Math.ceil(apart / DAY);
    return parts.flatMap(({ start, end, from, to }) => {
      const [first, last] = [start + Math.max(0, low - from), end - Math.max(0, to - high)];
      const found = [];
      for (let at = Math.ceil(first / step) * step; at <= last; at += step) {
        found.push({ second: at, text: step < DAY && clock(at, step < 60) });
      }
      return found;
    });
  }

  // The first second in view of each day that has any.
  function days(low, high) {
    return parts.flatMap(({ start, end, from, to }) => {
      const [first, last] = [start + Math.max(0, low - from), end - Math.max(0, to - high)];
      const step = DAY * Math.ceil((last - first) / DAY / 100);
      const found = [];
      for (let at = first; at < last; at = Math.floor(at / DAY) * DAY + step) found.push(at);
      return found;
    });
  }

  return {
    length,
    ticks,
    days,
    breaks: parts.slice(1).map(({ start }, at) => [parts[at].end, start]),
    place: (second) => convert(second, seconds, places),
    second: (place) => convert(place, places, seconds),
  };
}
