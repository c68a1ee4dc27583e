// Places on the ground, and lines through them.

export type Place = readonly [x: number, z: number];

const RING_SIDES = 64;
const MOST_STEPS = 240;

export const distance = (a: Place, b: Place): number => Math.hypot(a[0] - b[0], a[1] - b[1]);
export const mix = (a: Place, b: Place, share: number): Place => [a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share];
export const shifted = (place: Place, by: Place): Place => [place[0] + by[0], place[1] + by[1]];
export const clamp = (value: number, low: number, high: number): number => Math.min(high, Math.max(low, value));
export const lengthOf = (line: readonly Place[]): number => line.reduce((sum, place, i) => sum + distance(line[i - 1] ?? place, place), 0);
export const closed = (corners: readonly Place[]): Place[] => [...corners, ...corners.slice(0, 1)];

/** To two figures, or as many as asked, so that recipes keep short numbers. */
export const nice = (value: number, figures = 2): number => Number(value.toPrecision(figures));
export const snapped = ([x, z]: Place): Place => [Math.round(x * 2) / 2, Math.round(z * 2) / 2];
export const inWords = (metres: number): string => (metres < 1000 ? `${nice(metres, 3)} m` : `${nice(metres / 1000, 3)} km`);

export function middleOf(places: readonly Place[]): Place {
  const [x, z] = places.reduce(shifted, [0, 0]);
  return [x / places.length, z / places.length];
}

export function ring([x, z]: Place, radius: number): Place[] {
  return Array.from({ length: RING_SIDES + 1 }, (_, i) => [x + radius * Math.cos((2 * Math.PI * i) / RING_SIDES), z + radius * Math.sin((2 * Math.PI * i) / RING_SIDES)]);
}

export function distanceToSegment(place: Place, a: Place, b: Place): number {
  const along = ((place[0] - a[0]) * (b[0] - a[0]) + (place[1] - a[1]) * (b[1] - a[1])) / distance(a, b) ** 2;
  return distance(place, mix(a, b, clamp(along || 0, 0, 1)));
}

export function isInside([x, z]: Place, corners: readonly Place[]): boolean {
  return corners.reduce((inside, a, i) => {
    const b = corners.at(i - 1) ?? a;
    return inside !== (a[1] > z !== b[1] > z && x < a[0] + ((z - a[1]) / (b[1] - a[1])) * (b[0] - a[0]));
  }, false);
}

/** The same line in short steps, so that it can lie on the ground. A long one loses corners instead. */
export function inSteps(line: readonly Place[]): Place[] {
  if (line.length > MOST_STEPS) return line.filter((_, i) => i % Math.ceil(line.length / MOST_STEPS) === 0 || i === line.length - 1);
  const step = lengthOf(line) / (MOST_STEPS / 2);
  return line.flatMap((to, i) => {
    const from = line[i - 1];
    const count = from ? Math.ceil(distance(from, to) / step) || 1 : 1;
    return Array.from({ length: count }, (_, k) => mix(from ?? to, to, (k + 1) / count));
  });
}

/** Douglas and Peucker's: the fewest corners that stay within `slack` of the line. */
export function simplified(line: readonly Place[], slack: number): Place[] {
  const [first, last] = [line[0], line.at(-1)];
  if (!first || !last || line.length < 3) return [...line];
  const misses = line.map((place) => distanceToSegment(place, first, last));
  const worst = misses.reduce((found, miss, i) => (miss > (misses[found] ?? 0) ? i : found), 0);
  return (misses[worst] ?? 0) <= slack ? [first, last] : [...simplified(line.slice(0, worst + 1), slack), ...simplified(line.slice(worst), slack).slice(1)];
}
