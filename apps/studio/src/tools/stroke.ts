// One stroke of a brush: dabs along the pointer's way, added to the document's edits as fast as they can be made.
import { commit, currentDoc } from "../document/store.js";
import { report } from "../page/messages.js";
import { stage, useWorld } from "../page/world.js";
import { type Place, distance, mix } from "./geometry.js";
import type { Gesture, Touch } from "./hand.js";

export interface Brush {
  /** As `ffl_edit_kind_name` has it. */
  readonly kind: string;
  /** "" for none. */
  readonly material: string;
  readonly radius: number;
  readonly strength: number;
  readonly core: number;
}

/** At full strength: the radii that a brush raises in a second, and the rate at which the others act. */
const RADII_A_SECOND = 0.4, SHARE_A_SECOND = 16;
/** What a click, and each dab of a moving brush, count as; and the most that a stalled page makes up for. */
const CLICK_S = 0.25, PASS_S = 0.08, LONGEST_S = 0.25;
const TICK_MS = 80, DABS_A_RADIUS = 3, MOST_DABS_A_MOVE = 200;
const LABELS: Record<string, string | undefined> = { restore: "erase brushwork" };

/** Strokes are made one after another, each on the last one's result. */
let queue = Promise.resolve();

export function beginStroke({ kind, material, radius, strength, core }: Brush, start: Touch): Gesture {
  const merge = Symbol("stroke");
  const { id } = currentDoc();
  const lifts = kind === "raise" || kind === "lower";
  let dabs: number[] = [];
  let [at, lastDab, lastTime] = [start.place, start.place, performance.now()];

  const flush = async (): Promise<void> => {
    const [given, before, source] = [Float64Array.from(dabs), currentDoc(), useWorld.getState().shown?.source];
    dabs = [];
    if (!source || before.id !== id) return;
    const bytes = before.edits ?? new Uint8Array();
    const [made] = await stage.land.run(source, [["brush", bytes, bytes.length, kind, material, radius, core, given, given.length]], { urgent: true });
    const edits = made?.edits?.[0]?.bytes as Uint8Array;
    const isOvertaken = currentDoc().id !== id || currentDoc().edits !== before.edits; // as by an undo
    if (!isOvertaken) commit(LABELS[kind] ?? `${kind} the ground`, { edits: edits.length > 0 ? edits : null }, { merge });
  };
  const dab = (place: Place, seconds: number): void => {
    if (dabs.length === 0) queue = queue.then(flush).catch(report);
    dabs.push(...place, lifts ? RADII_A_SECOND * radius * seconds : start.point[1], lifts ? strength : Math.min(1, SHARE_A_SECOND * strength * seconds));
    [lastDab, lastTime] = [place, performance.now()];
  };

  dab(at, CLICK_S);
  const timer = setInterval(() => {
    const idle = (performance.now() - lastTime) / 1000;
    if (idle * 1000 >= TICK_MS) dab(at, Math.min(idle, LONGEST_S));
  }, TICK_MS);
  const stop = (): void => clearInterval(timer);
  return {
    move({ place }) {
      const [from, count] = [lastDab, Math.floor((DABS_A_RADIUS * distance(lastDab, place)) / radius)];
      at = place;
      if (count > MOST_DABS_A_MOVE) lastDab = place; // it has slipped over a ridge, onto far ground
      else for (let i = 1; i <= count; i++) dab(mix(from, place, i / count), PASS_S);
    },
    end: stop,
    cancel: stop,
  };
}
