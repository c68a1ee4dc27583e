// The tabs beside the picture.
import { Code, PanelRightClose, SlidersHorizontal, Sun, Workflow } from "lucide-react";
import { type KeyboardEvent, type ReactNode, type SyntheticEvent, lazy, useState } from "react";
import { Inspector } from "../panels/inspector.js";
import { Sliders } from "../panels/sliders.js";
import { View } from "../panels/view.js";
import { useRecipe } from "../recipe/store.js";
import { Guard, IconButton } from "./controls.js";
import { type Tab, chooseTab, isNarrow, useLayout } from "./layout.js";

const Yaml = lazy(() => import("../panels/yaml.js"));

const TABS = [
  { id: "sliders", label: "Sliders", icon: SlidersHorizontal },
  { id: "graph", label: "Graph", icon: Workflow },
  { id: "yaml", label: "YAML", icon: Code },
  { id: "view", label: "Sky", icon: Sun },
] as const;

/** Its foot tells what the control under the pointer or the focus does. */
function Explained({ isOff, children }: { isOff: boolean; children: ReactNode }): ReactNode {
  const [help, setHelp] = useState<string>();
  const explain = ({ target }: SyntheticEvent): void => setHelp((target as Element).closest<HTMLElement>("[data-help]")?.dataset.help);
  return (
    <>
      <div className="scroller" inert={isOff} onPointerOver={explain} onFocus={explain}>{children}</div>
      <footer className={help ? "status told" : "status"} aria-hidden>{help ?? "Point at a control to learn what it does."}</footer>
    </>
  );
}

export function SidePanel(): ReactNode {
  const tab = useLayout((layout) => layout.tab);
  const isStale = useRecipe((recipe) => recipe.isStale);
  const hasFault = useRecipe((recipe) => Boolean(recipe.fault));
  const step = (event: KeyboardEvent, index: number): void => {
    const next = TABS.at((index + ({ ArrowLeft: -1, ArrowRight: 1 }[event.key] ?? 0)) % TABS.length);
    if (!next || next === TABS[index]) return;
    chooseTab(next.id);
    document.getElementById(`tab-${next.id}`)?.focus();
  };
  const choose = (id: Tab): void => chooseTab(id === tab && isNarrow() ? null : id);
  return (
    <aside className="side-panel" aria-label="Editor">
      <nav>
        <div role="tablist" aria-label="Panels">
          {TABS.map(({ id, label, icon: Icon }, index) => (
            <button key={id} id={`tab-${id}`} type="button" role="tab" aria-selected={id === tab} tabIndex={id === (tab ?? "sliders") ? 0 : -1} className={id === "yaml" && hasFault ? "wrong" : ""} onClick={() => choose(id)} onKeyDown={(event) => step(event, index)}>
              <Icon size={16} />{label}
            </button>
          ))}
        </div>
        {tab && <IconButton icon={PanelRightClose} label="Hide the panel" onClick={() => chooseTab(null)} />}
      </nav>
      {tab && (
        <div role="tabpanel" aria-labelledby={`tab-${tab}`}>
          <Guard key={tab}>
            {tab === "yaml" ? <Yaml /> : <Explained isOff={isStale && tab !== "view"}>{tab === "sliders" ? <Sliders /> : tab === "graph" ? <Inspector /> : <View />}</Explained>}
          </Guard>
        </div>
      )}
    </aside>
  );
}
