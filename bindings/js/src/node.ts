// The package in Node. An idle world does not keep the program running.
import { readFile } from "node:fs/promises";
import { Worker } from "node:worker_threads";
import { usePlatform } from "./link.js";

export * from "./index.js";

usePlatform({
  load: () => readFile(new URL("./farfell.wasm", import.meta.url)),
  start(hear, fail) {
    const worker = new Worker(new URL("./node-worker.js", import.meta.url), { execArgv: [] });
    worker.on("message", hear).on("error", (error) => fail(String(error)));
    return {
      post: (request) => worker.postMessage(request),
      hold: (isBusy) => (isBusy ? worker.ref() : worker.unref()),
      close: () => void worker.terminate(),
    };
  },
});
