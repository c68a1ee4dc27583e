// A PNG of 8-bit colours, which is how the command's reader is given the pixels of a TIFF in colour.
import { zlibSync } from "fflate";
import crc32 from "pako/lib/zlib/crc32.js";

const word = (value: number): number[] => [24, 16, 8, 0].map((shift) => (value >>> shift) & 255);

function chunk(name: string, data: ArrayLike<number>): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(data.length + 12);
  bytes.set([...word(data.length), ...new TextEncoder().encode(name)]);
  bytes.set(data, 8);
  bytes.set(word(crc32(0, bytes, data.length + 4, 4)), data.length + 8);
  return bytes;
}

export async function pngOf(rgba: Uint8Array, width: number, height: number): Promise<Uint8Array> {
  const rows = new Uint8Array((4 * width + 1) * height); // each starts with 0, for no filter
  for (let j = 0; j < height; j++) rows.set(rgba.subarray(4 * width * j, 4 * width * (j + 1)), (4 * width + 1) * j + 1);
  const head = chunk("IHDR", [...word(width), ...word(height), 8, 6, 0, 0, 0]);
  const parts = [Uint8Array.of(137, 80, 78, 71, 13, 10, 26, 10), head, chunk("IDAT", zlibSync(rows, { level: 1 })), chunk("IEND", [])];
  return new Uint8Array(await new Blob(parts).arrayBuffer());
}
