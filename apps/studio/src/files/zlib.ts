// The functions of zlib that libpng and the PNG writer call, from pako, which is a port of it.
import { inflate, inflateInit2, inflateReset } from "pako/lib/zlib/inflate.js";
import crc32 from "pako/lib/zlib/crc32.js";
import ZStream from "pako/lib/zlib/zstream.js";

/** The words of a `z_stream`. */
const NEXT_IN = 0, AVAIL_IN = 1, TOTAL_IN = 2, NEXT_OUT = 3, AVAIL_OUT = 4, TOTAL_OUT = 5, DATA_TYPE = 11, WORDS = 14;
const ADLER_BASE = 65521n;

export function zlibImports(memory: () => ArrayBuffer): WebAssembly.ModuleImports {
  const streams = new Map<number, ZStream>();
  const streamAt = (address: number): ZStream => streams.get(address) ?? new ZStream();
  const begin = (address: number, windowBits: number): number => inflateInit2(streams.set(address, new ZStream()).get(address) as ZStream, windowBits);
  return {
    inflateInit2_: begin,
    inflateReset2: begin,
    inflateReset: (address: number) => inflateReset(streamAt(address)),
    inflateEnd: (address: number) => (streams.delete(address), 0),
    inflate(address: number, flush: number) {
      const own = new Uint32Array(memory(), address >>> 0, WORDS);
      const [from = 0, to = 0] = [own[NEXT_IN], own[NEXT_OUT]];
      const stream = Object.assign(streamAt(address), {
        input: new Uint8Array(memory(), from, own[AVAIL_IN]), next_in: 0, avail_in: own[AVAIL_IN],
        output: new Uint8Array(memory(), to, own[AVAIL_OUT]), next_out: 0, avail_out: own[AVAIL_OUT],
      });
      const status = inflate(stream, flush);
      own[NEXT_IN] = from + stream.next_in;
      own[AVAIL_IN] = stream.avail_in;
      own[TOTAL_IN] = stream.total_in;
      own[NEXT_OUT] = to + stream.next_out;
      own[AVAIL_OUT] = stream.avail_out;
      own[TOTAL_OUT] = stream.total_out;
      own[DATA_TYPE] = stream.data_type;
      return status;
    },
    crc32: (crc: number, data: number, bytes: number) => (data ? crc32(crc, new Uint8Array(memory(), data >>> 0, bytes), bytes, 0) : 0),
    /** Each byte of the second run added the first run's sum, less the 1 that both start with, to the sum of sums. */
    adler32_combine(first: number, second: number, bytes: number | bigint) {
      const [a, b] = [BigInt(first >>> 0), BigInt(second >>> 0)];
      const carried = (a & 0xffffn) + ADLER_BASE - 1n;
      return Number((((a >> 16n) + (b >> 16n) + BigInt(bytes) * carried) % ADLER_BASE << 16n) | (carried + (b & 0xffffn)) % ADLER_BASE);
    },
  };
}
