// The part of a parameter's range that is worth a slider. The tables give only what is allowed, which may be a billion wide.
import type { Param } from "../recipe/model.js";

export interface Range {
  readonly min: number;
  readonly max: number;
  readonly isLog: boolean;
}

const WIDEST_LINEAR = 400;
const WIDEST_RATIO = 2000;
/** A default beyond this stands for "no limit". */
const ENDLESS = 1e8;

/** The next 1, 2 or 5 times a power of ten. */
function roundUp(value: number): number {
  const power = 10 ** Math.floor(Math.log10(value));
  return ([1, 2, 5].find((each) => each * power >= value) ?? 10) * power;
}

/** `near` is a value that the range must hold, with room to either side. */
export function sliderRange({ low, high, initial, unit, kind }: Param, near: number): Range {
  const size = Math.max(...[near, initial].map((each) => (Math.abs(each) < ENDLESS ? Math.abs(each) : 0)));
  if (high - low <= WIDEST_LINEAR) return { min: low, max: high, isLog: low > 0 && high / low >= 100 && kind !== "integer" };
  if (low > 0 && high / low <= WIDEST_RATIO) return { min: low, max: high, isLog: true };
  if (low > 0) {
    const middle = roundUp(near > 0 ? near : size || 100);
    return { min: Math.max(low, middle / 50), max: Math.min(high, middle * 20), isLog: true };
  }
  if (kind === "input" && !unit && near >= 0 && near <= 1) return { min: 0, max: 1, isLog: false };
  const reach = roundUp(Math.max(2 * size, unit === "m" ? 200 : kind === "integer" || unit ? 20 : 2));
  return { min: Math.max(low, -reach), max: Math.min(high, reach), isLog: false };
}
