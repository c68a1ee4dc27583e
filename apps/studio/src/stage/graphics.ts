// The render worker as the page sees it: a loop that feeds it and shows its pictures, and a new worker when one is lost.
import { FarfellError } from "../../../../bindings/js/src/types.js";
import { type Look, type Problem, QUALITIES, type Quality } from "./api.js";
import type { Controls } from "./controls.js";
import { Courier } from "./courier.js";
import { type Crew, cancelled } from "./crew.js";
import { loadModule } from "./module.js";
import { Remote } from "./remote.js";
import type { Report, Scene } from "./scene.js";

/** After a longer pause than this, the camera does not leap to make up for it. */
const LONGEST_STEP = 0.25;
/** The quality drops when most of this many frames of finished ground take longer than this. */
const JUDGED_FRAMES = 60, SLOW_SECONDS = 1 / 24;
/** It gives up after this many losses, unless a minute passes between two. */
const MOST_LOSSES = 4, CALM_MS = 60_000, RESTART_MS = 500;
const STILL_WORKS = "The recipe, the map and downloads still work.";

/** One render worker, for as long as it lives. */
export interface Session {
  readonly renderer: Remote<Scene>;
  readonly courier: Courier;
}

export interface Director {
  readonly look: Look;
  /** Before each tick: the time to change the world. `isNew` is true for a worker that has none yet. */
  direct(session: Session, isNew: boolean): Promise<void>;
  onReport(report: Report, session: Session): void;
  onRefusal(key: number, error: Error): void;
  /** `isFinal`: there will be no more pictures. */
  onProblem(problem: Problem, isFinal: boolean): void;
}

function describe(error: Error, isFinal: boolean): Problem {
  const next = isFinal ? `Reload the page to try again. ${STILL_WORKS}` : "They are being started again, and nothing is lost.";
  if (/context was lost/.test(error.message)) return { kind: "context-lost", message: `The browser lost its graphics context, so the graphics have stopped. ${next}` };
  if ((error instanceof FarfellError && error.code === "memory") || /memory|allocat/i.test(error.message))
    return { kind: "memory", message: `The graphics ran out of memory. ${next}` };
  return { kind: "graphics", message: `The graphics failed: ${error.message.slice(0, 240)}. ${next}` };
}

export class Graphics {
  session?: Session;
  #usual?: Quality;
  #slowFrames: boolean[] = [];
  #isAwake = true;
  #resume = (): void => undefined;
  #isClosed = false;

  constructor(readonly canvas: HTMLCanvasElement, readonly controls: Controls, readonly crew: Crew, readonly director: Director) {}

  /** Something has changed. */
  wake(): void {
    this.#isAwake = true;
    this.#resume();
  }

  close(): void {
    this.#isClosed = true;
    this.session?.renderer.close(cancelled());
    this.wake();
  }

  async run(): Promise<void> {
    for (let losses = 0; !this.#isClosed; ) {
      const begun = performance.now();
      const error = await this.#live().catch((reason: Error) => reason);
      if (this.#isClosed) return;
      if (!error) {
        const message = `This browser gives no WebGL2 graphics, so the world cannot be drawn. Turn on its hardware acceleration, or try a newer browser. ${STILL_WORKS}`;
        return this.director.onProblem({ kind: "no-webgl2", message }, true);
      }
      losses = performance.now() - begun > CALM_MS ? 1 : losses + 1;
      const problem = describe(error, losses === MOST_LOSSES);
      this.director.onProblem(problem, losses === MOST_LOSSES);
      if (losses === MOST_LOSSES) return;
      if (losses > 1 || problem.kind === "memory") this.#lower();
      await new Promise((resolve) => setTimeout(resolve, RESTART_MS * losses));
    }
  }

  #lower(): void {
    this.#usual &&= QUALITIES[QUALITIES.indexOf(this.#usual) - 1] ?? "low";
  }

  /** Returns only if there is no WebGL 2. */
  async #live(): Promise<undefined> {
    const renderer = new Remote<Scene>("render-worker.js");
    const courier = new Courier(renderer, this.crew, (key, error) => this.director.onRefusal(key, error));
    const unstock = this.crew.store.supply((key, bytes) => void renderer.call("stock", key, bytes).catch(() => undefined));
    renderer.onClose = () => this.wake();
    try {
      const found = await renderer.call("start", await loadModule());
      // A driver that is recovering refuses contexts for a while.
      if (!found && this.#usual) throw new Error("the graphics context was lost");
      if (!found) return;
      this.#usual = found.isSoftware ? "low" : (this.#usual ?? (matchMedia("(pointer: coarse)").matches ? "medium" : "high"));
      await this.#loop((this.session = { renderer, courier }));
    } finally {
      this.session = undefined;
      unstock();
      courier.close();
      renderer.close(cancelled());
    }
  }

  async #loop(session: Session): Promise<void> {
    const { renderer, courier } = session;
    let sent: { look: Look; quality: Quality } | undefined;
    for (let last = performance.now(), isNew = true; !this.#isClosed; isNew = false) {
      this.#isAwake = false;
      const { look } = this.director;
      const quality = look.quality === "auto" ? (this.#usual ?? "low") : look.quality;
      if (sent?.look !== look || sent.quality !== quality) await renderer.call("setLook", look, quality);
      sent = { look, quality };
      await this.director.direct(session, isNew);

      const seconds = (performance.now() - last) / 1000;
      last = performance.now();
      const step = Math.min(seconds, LONGEST_STEP);
      const [width = 1, height = 1] = [this.canvas.clientWidth, this.canvas.clientHeight].map((side) => Math.max(1, Math.round(side * devicePixelRatio)));
      const ticked = renderer.call("tick", step, this.controls.take(step, look.fieldOfView), width, height, courier.count("failed"));
      const [report] = await Promise.all([ticked.then((each) => (this.director.onReport(each, session), each)), courier.review()]);
      if (look.quality === "auto" && report.picture && report.backlog === 0) this.#judge(seconds);

      if (report.isIdle && !this.#isAwake && !this.controls.isActive) {
        await new Promise<void>((resolve) => (this.#resume = resolve));
        last = performance.now();
      }
      await new Promise(requestAnimationFrame);
    }
  }

  /** A very slow frame counts for several, so that a weak card is found out in seconds. */
  #judge(seconds: number): void {
    const weight = Math.min(Math.ceil(seconds / SLOW_SECONDS), JUDGED_FRAMES / 6);
    this.#slowFrames.push(...Array<boolean>(weight).fill(seconds > SLOW_SECONDS));
    if (this.#slowFrames.length < JUDGED_FRAMES) return;
    if (this.#slowFrames.filter(Boolean).length > 0.8 * this.#slowFrames.length) this.#lower();
    this.#slowFrames = [];
  }
}
