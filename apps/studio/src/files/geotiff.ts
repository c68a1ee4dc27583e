// A TIFF becomes a raw file and the keys that describe it, which every build of the command reads alike.
import { type GeoTIFFImage, fromArrayBuffer } from "geotiff";
import { MOST_SAMPLES, tooLarge } from "./limits.js";

export interface RawFile {
  readonly extension: string;
  readonly bytes: Uint8Array;
  readonly keys: Record<string, string | number[]>;
}

const UNSIGNED = 1, PALETTE = 3, GEOGRAPHIC = 2, MERCATOR = 7, AT_MIDDLES = 2;
const MERCATORS = new Set([3395, 3785, 3857, 900913]);
const METRES_IN: Record<string, number | undefined> = { 9001: 1, m: 1, metre: 1, meter: 1, 9002: 0.3048, ft: 0.3048, foot: 0.3048, feet: 0.3048, 9003: 1200 / 3937, "us survey foot": 1200 / 3937 };
const EQUATOR_M = 6378137, ECCENTRICITY_SQUARED = 0.00669437999014, RADIANS = Math.PI / 180;
/** Cells in metres are seldom this small. */
const SURELY_DEGREES = 0.005;

type Keys = Record<string, number | string | undefined>;

/** East and north, then the steps in each for a column and for a row. */
function transformOf(image: GeoTIFFImage): { north: number; column: [number, number]; row: [number, number] } | null {
  const tag = (name: "ModelTransformation" | "ModelPixelScale" | "ModelTiepoint"): number[] => Array.from((image.fileDirectory.getValue(name) ?? []) as ArrayLike<number>);
  const [a = 0, b = 0, , , d = 0, e = 0, , north = 0] = tag("ModelTransformation");
  if (a || b) return { north, column: [a, d], row: [b, e] };
  const [across, down = 0] = tag("ModelPixelScale");
  const [, j = 0, , , y = 0] = tag("ModelTiepoint");
  return across ? { north: y + j * down, column: [across, 0], row: [0, -down] } : null;
}

/** On the ground at `north`, in one unit of the map's east and north. */
function metresInUnits(keys: Keys, north: number, cell: number): [number, number] {
  const isMercator = MERCATORS.has(Number(keys.ProjectedCSTypeGeoKey)) || keys.ProjCoordTransGeoKey === MERCATOR;
  const isAngular = keys.GTModelTypeGeoKey === GEOGRAPHIC || (!keys.GTModelTypeGeoKey && cell < SURELY_DEGREES && Math.abs(north) <= 90);
  const unit = METRES_IN[String(keys.ProjLinearUnitsGeoKey)] ?? Number(keys.ProjLinearUnitSizeGeoKey ?? 1);
  if (!isAngular && !isMercator) return [unit, unit];
  const radius = Number(keys.GeogSemiMajorAxisGeoKey ?? EQUATOR_M);
  const latitude = isAngular ? north * RADIANS : Math.atan(Math.sinh((north * unit) / radius));
  const narrowing = 1 - ECCENTRICITY_SQUARED * Math.sin(latitude) ** 2;
  const east = (radius / Math.sqrt(narrowing)) * (isAngular ? RADIANS : (unit * Math.cos(latitude)) / radius / Math.cos(Number(keys.ProjStdParallel1GeoKey ?? 0) * RADIANS));
  return [east * (isAngular ? Math.cos(latitude) : 1), (east * (1 - ECCENTRICITY_SQUARED)) / narrowing];
}

function turn(values: Float32Array, width: number, flipsX: boolean, flipsZ: boolean): void {
  if (flipsZ) values.reverse();
  if (flipsX !== flipsZ) for (let at = 0; at < values.length; at += width) values.subarray(at, at + width).reverse();
}

async function convert(image: GeoTIFFImage): Promise<RawFile> {
  const [width, height] = [image.getWidth(), image.getHeight()];
  if (width * height > MOST_SAMPLES) throw tooLarge(width, height);
  const stored = (await image.readRasters({ samples: [0], interleave: true })) as ArrayLike<number>;
  const [map, bits, size] = [transformOf(image), image.getBitsPerSample(), { raw_size: [width, height] }];
  if (!map && image.fileDirectory.getValue("PhotometricInterpretation") === PALETTE) throw new Error("it has a palette of colours; save it in grey");
  if (!map && image.getSampleFormat() === UNSIGNED && bits <= 8) return { extension: "r8", bytes: Uint8Array.from(stored), keys: { ...size, raw_type: "u8" } };
  if (!map && image.getSampleFormat() === UNSIGNED && bits <= 16)
    return { extension: "r16", bytes: new Uint8Array(Uint16Array.from(stored).buffer), keys: { ...size, raw_type: "u16le" } };

  const keys = (image.getGeoKeys() ?? {}) as Keys;
  const band = ((await image.getGDALMetadata(0)) ?? {}) as Keys;
  const stated = METRES_IN[String(band.UNITTYPE).toLowerCase()] ?? METRES_IN[String(keys.VerticalUnitsGeoKey)];
  const unit = stated ?? METRES_IN[String(keys.ProjLinearUnitsGeoKey)] ?? 1;
  const [gain, bias] = [Number(band.SCALE ?? 1) * unit, Number(band.OFFSET ?? 0) * unit];
  const nothing = Math.fround(image.getGDALNoData() ?? NaN);
  const heights = new Float32Array(stored);
  heights.forEach((value, i) => (heights[i] = value === nothing ? NaN : value * gain + bias));
  const file = { extension: "r32", bytes: new Uint8Array(heights.buffer), keys: { ...size, raw_type: "f32" } };
  if (!map) return file;

  turn(heights, width, map.column[0] < 0, map.row[1] > 0);
  const tied = keys.GTRasterTypeGeoKey === AT_MIDDLES ? 1 : 0;
  const [east, north] = metresInUnits(keys, map.north + (map.column[1] * (width - tied) + map.row[1] * (height - tied)) / 2, Math.hypot(...map.column));
  const cell = [map.column, map.row].map(([x, y]) => Number(Math.hypot(x * east, y * north).toPrecision(9)));
  return { ...file, keys: { ...file.keys, pixel_size: cell, height_unit: "metres" } };
}

/** A decoder would fill what is missing with zeros. */
async function checkWhole(image: GeoTIFFImage, length: number): Promise<void> {
  const kind = image.isTiled ? "Tile" : "Strip";
  const [starts = [], counts = []] = (await Promise.all([image.fileDirectory.loadValue(`${kind}Offsets`), image.fileDirectory.loadValue(`${kind}ByteCounts`)])) as ArrayLike<number | bigint>[];
  if (Array.from(starts).some((start, i) => Number(start) + Number(counts[i]) > length)) throw new Error("the file is cut short");
}

export async function convertTiff(bytes: Uint8Array): Promise<RawFile> {
  try {
    const image = await (await fromArrayBuffer(bytes.slice().buffer)).getImage();
    await checkWhole(image, bytes.length);
    return await convert(image);
  } catch (error) {
    if (error instanceof Error && /^(it has|the file is) /.test(error.message)) throw error;
    throw new Error("the TIFF is damaged, or compressed in a way that a browser cannot read; try the farfell command", { cause: error });
  }
}
