// Finds where the camera should go, with the crew's help.
import { FarfellError } from "../../../../bindings/js/src/types.js";
import { type Call, type Camera, type Viewpoint, VIEWPOINTS } from "./api.js";
import type { Crew } from "./crew.js";
import type { Plan } from "./plan.js";
import type { Placement, Stop } from "./scene.js";

const USUAL_WIDTH = 3000, WIDEST = 1e5, FARTHEST = 1e9;

export interface Place {
  readonly x: number;
  readonly z: number;
  readonly width?: number;
}

/** "usual" is the viewpoint that suits the world, and "station" the one nearest the camera. */
export type Destination = Placement | Camera | Place | Viewpoint | "usual" | "station";

function check(...numbers: number[]): void {
  if (!numbers.every((number) => Math.abs(number) <= FARTHEST))
    throw new FarfellError("the camera must be within a million kilometres of the world's middle", "argument", "camera");
}

function callFor(destination: Exclude<Destination, Camera>, from: Camera | undefined, hour: number): Call {
  if (destination === "station") return ["land_find_station", from?.position[0] ?? 0, from?.position[2] ?? 0];
  if (typeof destination === "string") return ["land_find_viewpoint", (VIEWPOINTS as readonly string[]).indexOf(destination), hour];
  const { x, z, width = USUAL_WIDTH } = destination;
  check(x, z, width);
  return ["land_look_at", x, z, Math.max(10, Math.min(WIDEST, width)), from?.heading ?? 0];
}

export async function scout(crew: Crew, plan: Plan, destination: Destination, from: Camera | undefined, hour: number, signal: AbortSignal): Promise<Placement> {
  if (typeof destination !== "string" && "position" in destination) {
    if ("mode" in destination) return destination;
    const { position, heading, pitch } = destination;
    check(position[0], position[1], position[2], heading, pitch);
    return { position, heading, pitch: Math.max(-90, Math.min(90, pitch)), mode: 0, altitude: 100, radius: 0 };
  }
  const { results: [found] } = await crew.submit(plan, [callFor(destination, from, hour)], { signal, urgent: true });
  return { ...found?.cameras?.[0], ...found?.bearings?.[0], stop: found?.stops?.[0] as Stop | undefined } as Placement;
}
