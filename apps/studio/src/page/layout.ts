// Which parts of the page are open.
import { create } from "zustand";

export type Tab = "sliders" | "graph" | "yaml" | "view";
export type Sheet = "gallery" | "share" | "help";

export const isNarrow = (): boolean => matchMedia("(max-width: 760px), (max-height: 500px)").matches;

interface Layout {
  /** Null while the panel is put away. */
  readonly tab: Tab | null;
  readonly sheet: Sheet | null;
  readonly map: "off" | "small" | "large";
}

export const useLayout = create<Layout>(() => ({ tab: isNarrow() ? null : "sliders", sheet: null, map: isNarrow() ? "off" : "small" }));

export const chooseTab = (tab: Tab | null): void => useLayout.setState({ tab });
export const openSheet = (sheet: Sheet | null): void => useLayout.setState({ sheet });
export const sizeMap = (map: Layout["map"]): void => useLayout.setState({ map });
