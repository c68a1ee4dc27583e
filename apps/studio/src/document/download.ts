/** A name that every system takes for a file. */
export function fileName(name: string): string {
  const plain = name.replace(/[\p{Cc}\p{Cf}\\/:*?"<>|]+/gu, "-").replace(/^[\s.-]+|[\s.]+$/g, "").slice(0, 60) || "world";
  return /^(con|prn|aux|nul|com\d|lpt\d)$/i.test(plain) ? `${plain}-world` : plain;
}

export function download(name: string, blob: Blob): void {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
