// The package in a browser. Bundlers know these two forms of URL, and take the files along.
import { usePlatform } from "./link.js";
import type { Reply } from "./messages.js";

export * from "./index.js";

usePlatform({
  async load() {
    const response = await fetch(new URL("./farfell.wasm", import.meta.url));
    if (!response.ok) throw new Error(`${response.url} gave ${response.status}`);
    return response.arrayBuffer();
  },
  start(hear, fail) {
    const worker = new Worker(new URL("./browser-worker.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<Reply>) => hear(data);
    worker.onerror = ({ message }) => fail(message || "its script could not be loaded");
    return { post: (request) => worker.postMessage(request), hold: () => undefined, close: () => worker.terminate() };
  },
});
