import type { CreateStage, Land } from "./api.js";
import { Crew } from "./crew.js";
import { LiveStage } from "./stage.js";

export * from "./api.js";

export const createStage: CreateStage = (canvas) => new LiveStage(canvas);

/** Land workers with no picture. A stage has its own. */
export const createLand = (): Land => new Crew();
