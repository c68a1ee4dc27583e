import { parentPort } from "node:worker_threads";
import type { Request } from "./messages.js";
import { serve } from "./serve.js";

const answer = serve((reply, moved) => parentPort?.postMessage(reply, moved));
parentPort?.on("message", (request: Request) => void answer(request));
