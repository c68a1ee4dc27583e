// pako's lower level, for which it has no types.
declare module "pako/lib/zlib/zstream.js" {
  export default class ZStream {
    next_in: number;
    avail_in: number;
    total_in: number;
    next_out: number;
    avail_out: number;
    total_out: number;
    data_type: number;
  }
}

declare module "pako/lib/zlib/inflate.js" {
  import type ZStream from "pako/lib/zlib/zstream.js";
  export function inflateInit2(stream: ZStream, windowBits: number): number;
  export function inflateReset(stream: ZStream): number;
  export function inflate(stream: ZStream, flush: number): number;
}

declare module "pako/lib/zlib/crc32.js" {
  export default function crc32(crc: number, data: Uint8Array, length: number, start: number): number;
}
