// The YAML printer evens out spaces and line breaks, such as those that line comments up. This gives them back.

const MOST_LINES_IN_PIECE = 200;
const inkOf = (line: string): string => line.replace(/\s/g, "");

/** Cuts two spacings of one text into the shortest runs of whole lines that match. Blank lines go with what follows. */
function piecesOf(original: string[], printed: string[]): [printed: string[], original: string[]][] {
  const pieces: [string[], string[]][] = [];
  for (let a = 0, b = 0; a < original.length && b < printed.length; ) {
    const [startA, startB] = [a, b];
    let [inkA, inkB] = ["", ""];
    do {
      if (inkA.length <= inkB.length && a < original.length && !(inkA && inkA === inkB)) inkA += inkOf(original[a++] ?? "");
      else inkB += inkOf(printed[b++] ?? "");
    } while ((!inkA || inkA.length !== inkB.length) && b <= printed.length);
    if (inkA === inkB && b - startB <= MOST_LINES_IN_PIECE) pieces.push([printed.slice(startB, b), original.slice(startA, a)]);
  }
  return pieces;
}

/** `before` is what the printer makes of `original`, and `after` of the changed text. Runs of lines that are the same in both
 * become the original's again. The caller must check that the result still means the same. */
export function respace(original: string, before: string, after: string): string {
  const byFirstLine = new Map<string, [string[], string[]][]>();
  for (const piece of piecesOf(original.split("\n"), before.split("\n"))) {
    const first = piece[0][0] ?? "";
    (byFirstLine.get(first) ?? byFirstLine.set(first, []).get(first))?.push(piece);
  }
  const lines = after.split("\n");
  const result: string[] = [];
  for (let at = 0; at < lines.length; ) {
    const candidates = byFirstLine.get(lines[at] ?? "") ?? [];
    const found = candidates.findIndex(([printed]) => printed.every((line, offset) => line === lines[at + offset]));
    const [printed, restored] = (found < 0 ? undefined : candidates.splice(found, 1)[0]) ?? [[""], [lines[at] ?? ""]];
    result.push(restored.join("\n"));
    at += printed.length;
  }
  return result.join("\n");
}
