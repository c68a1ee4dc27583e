// A world and a view of it, packed into the part of an address that no server sees.
import type { Camera, Look } from "../stage/api.js";
import type { Doc } from "./store.js";

export interface Shared {
  readonly doc: Omit<Doc, "id">;
  readonly camera?: Camera;
  readonly look: Partial<Look>;
}

export const LINK_START = "#world=";
/** Firefox takes a million characters, and Chromium two. */
export const LONGEST_LINK = 500_000;
const MOST_UNPACKED = 32 << 20;
const WEATHER = ["hour", "clouds", "haze", "fieldOfView"] as const;

function toText(bytes: Uint8Array): string {
  let binary = "";
  for (let at = 0; at < bytes.length; at += 8192) binary += String.fromCharCode(...bytes.subarray(at, at + 8192));
  return btoa(binary).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

const toBytes = (text: string): Uint8Array<ArrayBuffer> => Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (each) => each.charCodeAt(0));

/** Gives null if the world is too large for a link. */
export async function packLink({ doc, camera, look }: Shared): Promise<string | null> {
  if ([doc.edits ?? [], ...Object.values(doc.files)].reduce((sum, part) => sum + part.length, 0) > MOST_UNPACKED / 4) return null;
  const json = JSON.stringify({
    version: 1,
    name: doc.name,
    recipe: doc.recipe,
    files: Object.entries(doc.files).map(([path, bytes]) => [path, toText(bytes)]),
    edits: doc.edits && toText(doc.edits),
    camera: camera && [...camera.position, camera.heading, camera.pitch],
    look: WEATHER.map((name) => look[name]),
  });
  const packed = await new Response(new Blob([json]).stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const link = LINK_START + toText(new Uint8Array(packed));
  return link.length <= LONGEST_LINK ? link : null;
}

async function unpack(text: string): Promise<Record<string, unknown>> {
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform: (part, next) => ((size += part.length) > MOST_UNPACKED ? next.error() : next.enqueue(part)),
  });
  // Mail and chat programs may add punctuation to a link's end.
  const stream = new Blob([toBytes(decodeURIComponent(text).replace(/\s|[.,;:!?)>\]"']+$/g, ""))]).stream();
  return { ...((await new Response(stream.pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit)).json()) as object) };
}

const numbersIn = (value: unknown): number[] => (Array.isArray(value) && value.every(Number.isFinite) ? (value as number[]) : []);

export async function unpackLink(hash: string): Promise<Shared> {
  const damaged = (): never => {
    throw new Error("this link is damaged, or was cut short. Ask for it again, or for the world as a file");
  };
  const { version, name, recipe, files, edits, camera, look } = await unpack(hash.slice(LINK_START.length)).catch(damaged);
  if (typeof version === "number" && version > 1) throw new Error("this link needs a newer Farfell Studio");
  if (typeof name !== "string" || typeof recipe !== "string") return damaged();
  const [x = 0, y = 0, z = 0, heading = 0, pitch] = numbersIn(camera);
  try {
    return {
      doc: {
        name: name.trim().slice(0, 200) || "world",
        recipe: recipe.replace(/\r\n?/g, "\n"),
        files: Object.fromEntries((files as [string, string][]).map(([path, text]) => [path, toBytes(text)])),
        edits: edits ? toBytes(edits as string) : null,
      },
      camera: pitch === undefined || Math.hypot(x, y, z) > 2e12 ? undefined : { position: [x, y, z], heading, pitch },
      look: Object.fromEntries(numbersIn(look).slice(0, WEATHER.length).map((value, index) => [WEATHER[index], value])) as Partial<Look>,
    };
  } catch {
    return damaged();
  }
}
