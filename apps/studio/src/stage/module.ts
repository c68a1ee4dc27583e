import { FarfellError } from "../../../../bindings/js/src/types.js";

let loading: Promise<WebAssembly.Module> | undefined;

async function load(): Promise<WebAssembly.Module> {
  const response = await fetch("studio.wasm");
  if (!response.ok) throw new FarfellError(`the Studio's engine could not be loaded: studio.wasm gave ${response.status}`, "io");
  // Not every file host gives the type that streaming needs.
  return WebAssembly.compile(await response.arrayBuffer());
}

/** studio.wasm, fetched and compiled once for all workers. */
export function loadModule(): Promise<WebAssembly.Module> {
  return (loading ??= load());
}
