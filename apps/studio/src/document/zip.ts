// Zip files, in streams, so that a large one does not hold the page up. Their checksums are checked.
import { BlobReader, BlobWriter, Uint8ArrayReader, Uint8ArrayWriter, ZipReader, ZipWriter } from "@zip.js/zip.js/lib/zip-core-custom.js";

const MOST_BYTES = 1 << 30;
/** What archivers add, such as macOS's notes on each file. */
const CLUTTER = /(^|\/)(__MACOSX\/|\.[^./])/;

export async function zipped(files: Readonly<Record<string, Uint8Array>>, signal: AbortSignal): Promise<Blob> {
  const writer = new ZipWriter(new BlobWriter("application/zip"), { useWebWorkers: false, signal });
  for (const [path, bytes] of Object.entries(files)) await writer.add(path, new Uint8ArrayReader(bytes));
  return writer.close();
}

export async function unzipped(file: File, signal: AbortSignal): Promise<Record<string, Uint8Array>> {
  const damaged = (): never => {
    throw new Error(`“${file.name}” is damaged, or is not a zip file`);
  };
  const reader = new ZipReader(new BlobReader(file), { useWebWorkers: false, checkCrc32: true, signal });
  const entries = (await reader.getEntries().catch(damaged)).flatMap((entry) => (entry.directory || CLUTTER.test(entry.filename) ? [] : [entry]));
  if (entries.some((entry) => entry.encrypted)) throw new Error(`“${file.name}” has a password. Unzip it, and choose its files together`);
  if (entries.reduce((sum, entry) => sum + entry.uncompressedSize, 0) > MOST_BYTES) throw new Error(`“${file.name}” holds over 1 GiB, which is more than the Studio opens`);
  const files: [string, Uint8Array][] = [];
  for (const entry of entries) files.push([entry.filename.replaceAll("\\", "/"), await entry.getData(new Uint8ArrayWriter()).catch(damaged)]);
  return Object.fromEntries(files);
}
