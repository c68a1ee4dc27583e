// Starts the page.
import "./styles/studio.css";

import { createRoot } from "react-dom/client";
import { openFirst } from "./document/open.js";
import { useDocument } from "./document/store.js";
import { listenToKeys } from "./page/keys.js";
import { openSheet } from "./page/layout.js";
import { describe, report } from "./page/messages.js";
import { Page } from "./page/page.js";
import { useChoice } from "./page/tool.js";
import { canvas, stage, useWorld } from "./page/world.js";
import { editRecipe, tablesLoaded, useRecipe } from "./recipe/store.js";

// For the browser's console, and for tests.
Object.assign(window, { studio: { stage, editRecipe, useDocument, useRecipe, useWorld, useChoice } });
Object.assign(canvas, { tabIndex: 0, className: "picture", ariaLabel: "The world. Arrows look around, and W, A, S and D move." });
addEventListener("unhandledrejection", ({ reason }) => report(reason));

const root = createRoot(document.getElementById("root") as HTMLElement);
Promise.all([openFirst(), tablesLoaded]).then(
  ([hadWorld]) => {
    if (!hadWorld) openSheet("gallery");
    listenToKeys();
    root.render(<Page />);
  },
  (error: unknown) => {
    const why = error instanceof WebAssembly.CompileError ? "This browser is too old for it. It needs Chrome 103, Firefox 114, Safari 17 or a later one." : describe(error);
    root.render(<main className="splash" role="alert"><h1>Farfell Studio could not start</h1><p>{why}</p></main>);
  },
);
