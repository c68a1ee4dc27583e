// A recipe file as text.

const MOST_RECIPE_BYTES = 4 << 20;

/** UTF-8 or marked UTF-16, with any line ends. */
export function textOf(name: string, bytes: Uint8Array): string {
  if (bytes.length > MOST_RECIPE_BYTES) throw new Error(`“${name}” is over 4 MiB, which is the most that a recipe may be`);
  const mark = ((bytes[0] ?? 0) << 8) | (bytes[1] ?? 0);
  try {
    const text = new TextDecoder(mark === 0xfffe ? "utf-16le" : mark === 0xfeff ? "utf-16be" : "utf-8", { fatal: true }).decode(bytes);
    if (!text.includes("\0")) return text.replace(/\r\n?/g, "\n");
  } catch {
    // The message below fits this too.
  }
  throw new Error(`“${name}” is not text in UTF-8 or UTF-16. If it is a recipe, save it as UTF-8`);
}
