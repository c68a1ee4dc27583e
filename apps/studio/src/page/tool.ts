// What a tool is to the page, and what is chosen in it.
import type { ComponentType } from "react";
import { create } from "zustand";
import type { NodeKey } from "../recipe/model.js";
import type { Stage } from "../stage/api.js";

export interface Tool {
  readonly id: string;
  readonly label: string;
  readonly icon: ComponentType<{ size?: number }>;
  /** One line, shown over the picture while the tool is in hand. */
  readonly hint: string;
  /** A letter that picks it up. The camera has W, A, S, D, Q and E; the page has F, G, O, T, N, M and H. */
  readonly key?: string;
  /** Tools of one group stand together in the toolbar. */
  readonly group?: string;
  /** Shown in a card beside the toolbar while the tool is in hand. */
  readonly Panel?: ComponentType<{ stage: Stage }>;
  /** Mounted over the picture meanwhile, in a box of the same size that takes no pointer events itself. */
  readonly Overlay?: ComponentType<{ stage: Stage }>;
}

interface Choice {
  /** Null while the user only looks around. */
  readonly tool: string | null;
  /** The node or feature that the panels show. */
  readonly node: NodeKey | null;
}

export const useChoice = create<Choice>(() => ({ tool: null, node: null }));

export const chooseTool = (tool: string | null): void => useChoice.setState({ tool });
export const chooseNode = (node: NodeKey | null): void => useChoice.setState({ node });
