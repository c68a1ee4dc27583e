// The recipe that a dropped heightmap starts with.

export type Keys = Readonly<Record<string, string | number | readonly number[]>>;

/** JSON is YAML, so a name stays text whatever is in it. */
export function heightmapNode(keys: Keys): string {
  const text = (value: Keys[string]): string => (typeof value === "object" ? `[${value.join(", ")}]` : JSON.stringify(value));
  return `{type: heightmap, version: 2, ${Object.entries(keys).map(([key, value]) => `${key}: ${text(value)}`).join(", ")}}`;
}
