// How large a heightmap may be. The library holds one of this size in memory, and reads a larger one in parts.
const MOST_SIDE = 4200;
export const MOST_SAMPLES = MOST_SIDE * MOST_SIDE;
export const MOST_FILE_BYTES = 256 << 20;

const ADVICE = `Studio takes up to ${MOST_SIDE} x ${MOST_SIDE}; make it smaller, or use the farfell command`;

export function tooLarge(width: number, height: number, subject = "it"): Error {
  return new Error(`${subject} has ${width} x ${height} samples. ${ADVICE}`);
}

/** By its header, so that a small file which unpacks to a huge one is refused at once. */
export function checkPng(name: string, bytes: Uint8Array): void {
  const head = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  if (bytes.length < 24 || head.getUint32(0) !== 0x89504e47 || head.getUint32(12) !== 0x49484452) return;
  if (head.getUint32(16) * head.getUint32(20) > MOST_SAMPLES) throw tooLarge(head.getUint32(16), head.getUint32(20), name);
}

export const isTiff = (bytes: Uint8Array): boolean => /^(II[*+]\0|MM\0[*+])/.test(String.fromCharCode(...bytes.subarray(0, 4)));
