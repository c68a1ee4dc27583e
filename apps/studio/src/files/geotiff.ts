// A TIFF becomes a raw file, or a PNG if it is in colour, and the keys that describe it, which every build of the command reads alike.
import { type GeoTIFF, type GeoTIFFImage, fromArrayBuffer } from "geotiff";
import { MOST_SAMPLES, tooLarge } from "./limits.js";
import { pngOf } from "./png.js";
import { holdsDepths, metresIn, metresInSystem } from "./units.js";

export interface RawFile {
  readonly extension: string;
  readonly bytes: Uint8Array;
  readonly keys: Record<string, string | number[]>;
  readonly hasScale: boolean;
}

const UNSIGNED = 1, PALETTE = 3, MASK = 4, GEOGRAPHIC = 2, MERCATOR = 7, EQUIRECTANGULAR = 17, AT_MIDDLES = 2;
const MERCATORS = new Set([3395, 3785, 3857, 900913]);
const EQUIRECTANGULARS = new Set([4087, 4088, 32662, 32663]);
/** Voids in a file that declares none. Once they are scaled, the command would not know them. */
const USUAL_VOIDS = [-32768, -32767, -9999, -99999];
const EQUATOR_M = 6378137, ECCENTRICITY_SQUARED = 0.00669437999014, RADIANS = Math.PI / 180;
/** Cells in metres are seldom this small. */
const SURELY_DEGREES = 0.005;

type Keys = Record<string, number | string | undefined>;

/** East and north, then the steps in each for a column and for a row. */
function transformOf(image: GeoTIFFImage): { north: number; column: [number, number]; row: [number, number] } | null {
  const tag = (name: "ModelTransformation" | "ModelPixelScale" | "ModelTiepoint"): number[] => Array.from((image.fileDirectory.getValue(name) ?? []) as ArrayLike<number>);
  const [a = 0, b = 0, , east = 0, d = 0, e = 0, , north = 0] = tag("ModelTransformation");
  if (east === 0 && a === 1 && north === 0 && e === 1) return null; // GDAL's "none"
  if (a || b) return { north, column: [a, d], row: [b, e] };
  const [across, down = 0] = tag("ModelPixelScale");
  const [, j = 0, , , y = 0] = tag("ModelTiepoint");
  return across ? { north: y + j * down, column: [across, 0], row: [0, -down] } : null;
}

const mapUnitOf = (keys: Keys): number => metresIn(keys.ProjLinearUnitsGeoKey) ?? Number(keys.ProjLinearUnitSizeGeoKey ?? metresInSystem(keys.ProjectedCSTypeGeoKey));

/** Metres up in one unit of the values. Vertical codes from 5001 to 5106 are of GeoTIFF 1.0, and name no unit. */
function heightUnitOf(keys: Keys, band: Keys): number {
  const code = Number(keys.VerticalCSTypeGeoKey ?? 0);
  const namesUnit = code > 0 && code < 32767 && (code < 5001 || code > 5106);
  const unit = metresIn(band.UNITTYPE) ?? metresIn(keys.VerticalUnitsGeoKey) ?? (namesUnit ? metresInSystem(code) : mapUnitOf(keys));
  return holdsDepths(code) ? -unit : unit;
}

/** On the ground at `north`, in one unit of the map's east and north. */
function metresInUnits(keys: Keys, north: number, cell: number): [number, number] {
  const isMercator = MERCATORS.has(Number(keys.ProjectedCSTypeGeoKey)) || keys.ProjCoordTransGeoKey === MERCATOR;
  const isAngular = keys.GTModelTypeGeoKey === GEOGRAPHIC || (!keys.GTModelTypeGeoKey && cell < SURELY_DEGREES && Math.abs(north) <= 90);
  const [unit, radius] = [mapUnitOf(keys), Number(keys.GeogSemiMajorAxisGeoKey ?? EQUATOR_M)];
  const parallel = Math.cos(Number(keys.ProjStdParallel1GeoKey ?? 0) * RADIANS);
  if (EQUIRECTANGULARS.has(Number(keys.ProjectedCSTypeGeoKey)) || keys.ProjCoordTransGeoKey === EQUIRECTANGULAR)
    return [(unit * Math.cos(((north - Number(keys.ProjFalseNorthingGeoKey ?? 0)) * unit) / radius + Number(keys.ProjCenterLatGeoKey ?? 0) * RADIANS)) / parallel, unit];
  if (!isAngular && !isMercator) return [unit, unit];
  const latitude = isAngular ? north * RADIANS : Math.atan(Math.sinh((north * unit) / radius));
  const narrowing = 1 - ECCENTRICITY_SQUARED * Math.sin(latitude) ** 2;
  const east = (radius / Math.sqrt(narrowing)) * (isAngular ? RADIANS : (unit * Math.cos(latitude)) / radius / parallel);
  return [east * (isAngular ? Math.cos(latitude) : 1), (east * (1 - ECCENTRICITY_SQUARED)) / narrowing];
}

function turn(values: Float32Array | Uint32Array, width: number, flipsX: boolean, flipsZ: boolean): void {
  if (flipsZ) values.reverse();
  if (flipsX !== flipsZ) for (let at = 0; at < values.length; at += width) values.subarray(at, at + width).reverse();
}

const bandOf = async (image: GeoTIFFImage, band: number): Promise<ArrayLike<number>> => (await image.readRasters({ samples: [band], interleave: true })) as ArrayLike<number>;

/** 0 where there is no data: from a mask in the file, or else its alpha band. */
async function maskOf(file: GeoTIFF, image: GeoTIFFImage): Promise<ArrayLike<number> | undefined> {
  for (let i = 1; i < (await file.getImageCount()); i++) {
    const other = await file.getImage(i);
    if (other.fileDirectory.getValue("PhotometricInterpretation") === MASK && other.getWidth() === image.getWidth()) return bandOf(other, 0);
  }
  const extra = Array.from(((await image.fileDirectory.loadValue("ExtraSamples")) ?? []) as ArrayLike<number>);
  return extra.at(-1) ? bandOf(image, image.getSamplesPerPixel() - 1) : undefined;
}

/** Red, green, blue and alpha, unless the file is grey. Colours may be packed heights. */
async function coloursOf(image: GeoTIFFImage, mask: ArrayLike<number> | undefined): Promise<Uint8Array | undefined> {
  if (image.getSamplesPerPixel() < 3 || image.getBitsPerSample() !== 8) return undefined;
  const isPlain = Number(image.fileDirectory.getValue("PhotometricInterpretation")) < PALETTE;
  const rgb = (await (isPlain ? image.readRasters({ samples: [0, 1, 2], interleave: true }) : image.readRGB({ interleave: true }))) as Uint8Array;
  if (isPlain && rgb.every((value, i) => value === rgb[i - (i % 3)])) return undefined;
  return new Uint8Array((rgb.length / 3) * 4).map((_, i) => (i % 4 < 3 ? (rgb[i - (i >> 2)] ?? 0) : mask?.[i >> 2] === 0 ? 0 : 255));
}

async function convert(file: GeoTIFF, image: GeoTIFFImage, isPlaced: boolean): Promise<RawFile> {
  const [width, height] = [image.getWidth(), image.getHeight()];
  if (width * height > MOST_SAMPLES) throw tooLarge(width, height);
  const [map, bits, size] = [transformOf(image), image.getBitsPerSample(), { raw_size: [width, height] }];
  const isPicture = !map && !isPlaced;
  if (isPicture && image.fileDirectory.getValue("PhotometricInterpretation") === PALETTE) throw new Error("it has a palette of colours; save it in grey");
  // The decoder adds up such a file's differences in the wrong byte order.
  if (!file.littleEndian && bits > 8 && Number(await image.fileDirectory.loadValue("Predictor")) > 1)
    throw new Error("it has big-endian (Macintosh) byte order with a predictor, which Studio cannot read; save it in PC byte order or uncompressed, or use the farfell command");

  const keys = (image.getGeoKeys() ?? {}) as Keys;
  const place = (values: Float32Array | Uint32Array): RawFile["keys"] => {
    if (!map) return {};
    turn(values, width, map.column[0] < 0, map.row[1] > 0);
    const tied = keys.GTRasterTypeGeoKey === AT_MIDDLES ? 1 : 0;
    const [east, north] = metresInUnits(keys, map.north + (map.column[1] * (width - tied) + map.row[1] * (height - tied)) / 2, Math.hypot(...map.column));
    return { pixel_size: [map.column, map.row].map(([x, y]) => Number(Math.hypot(x * east, y * north).toPrecision(9))) };
  };
  const hasScale = map !== null;
  const mask = await maskOf(file, image);
  const colours = await coloursOf(image, mask);
  if (colours) return { extension: "png", hasScale, keys: place(new Uint32Array(colours.buffer)), bytes: await pngOf(colours, width, height) };

  const stored = await bandOf(image, 0);
  const band = ((await image.getGDALMetadata(0)) ?? {}) as Keys;
  const unit = heightUnitOf(keys, band);
  const [gain, bias] = [Number(band.SCALE ?? 1) * unit, Number(band.OFFSET ?? 0) * unit];
  const nothing = image.getGDALNoData();
  if (isPicture && gain === 1 && bias === 0 && !metresIn(band.UNITTYPE) && image.getSampleFormat() === UNSIGNED && bits <= 16) {
    const shape = { ...size, ...(nothing !== null && Number.isFinite(nothing) && { nodata: [nothing] }) };
    if (bits <= 8) return { extension: "r8", hasScale, bytes: Uint8Array.from(stored), keys: { ...shape, raw_type: "u8" } };
    return { extension: "r16", hasScale, bytes: new Uint8Array(Uint16Array.from(stored).buffer), keys: { ...shape, raw_type: "u16le" } };
  }
  const voids = nothing === null ? USUAL_VOIDS : [Math.fround(nothing)];
  const heights = new Float32Array(stored);
  heights.forEach((value, i) => (heights[i] = voids.includes(value) || (!isPicture && mask?.[i] === 0) ? NaN : value * gain + bias));
  return { extension: "r32", hasScale, bytes: new Uint8Array(heights.buffer), keys: { ...size, raw_type: "f32", ...place(heights), ...(map && { height_unit: "metres" }) } };
}

/** A decoder would fill what is missing with zeros. */
async function checkWhole(image: GeoTIFFImage, length: number): Promise<void> {
  const kind = image.isTiled ? "Tile" : "Strip";
  const [starts = [], counts = []] = (await Promise.all([image.fileDirectory.loadValue(`${kind}Offsets`), image.fileDirectory.loadValue(`${kind}ByteCounts`)])) as ArrayLike<number | bigint>[];
  if (Array.from(starts).some((start, i) => Number(start) + Number(counts[i]) > length)) throw new Error("the file is cut short");
}

/** `isPlaced` says that a world file came with it. */
export async function convertTiff(bytes: Uint8Array, isPlaced: boolean): Promise<RawFile> {
  try {
    const file = await fromArrayBuffer(bytes.slice().buffer);
    const image = await file.getImage();
    await checkWhole(image, bytes.length);
    return await convert(file, image, isPlaced);
  } catch (error) {
    if (error instanceof Error && /^(it has|the file is) /.test(error.message)) throw error;
    throw new Error("the TIFF is damaged, or compressed in a way that a browser cannot read; try the farfell command", { cause: error });
  }
}
