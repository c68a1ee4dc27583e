// The tools, in the order of the toolbar.
import { Droplet, ImageUp, Mountain, MousePointer2, PackageOpen, Paintbrush, Route, Shovel, SquareDashed, TreePalm, Waves } from "lucide-react";
import type { Tool } from "../page/tool.js";
import { BrushMarks, BrushPanel } from "./brush.js";
import { CoastPanel, CoastSheet } from "./coast.js";
import { Draw, ShapePanel } from "./draw.js";
import { ExportMarks, ExportPanel } from "./export.js";
import { HeightmapPanel } from "./heightmap.js";
import { Select, SelectPanel } from "./select.js";
import "./tools.css";

const LINE = "or click its points and then the last again.";

const feature = (id: string, label: string, key: string, icon: Tool["icon"], hint: string, Panel?: Tool["Panel"]): Tool => ({
  id, label, key, icon, hint, group: "features", Overlay: () => <Draw type={id} />, ...(Panel && { Panel }),
});

const brush = (paints: boolean): Pick<Tool, "group" | "Panel" | "Overlay"> => ({ group: "brushes", Panel: () => <BrushPanel paints={paints} />, Overlay: () => <BrushMarks paints={paints} /> });

export const tools: readonly Tool[] = [
  { id: "select", label: "Select", key: "v", icon: MousePointer2, group: "select", hint: "Click a feature to choose it, and drag it or its handles. Delete removes it.", Panel: SelectPanel, Overlay: Select },
  feature("river", "River", "1", Waves, `Drag along the river's course, ${LINE}`),
  feature("road", "Road", "2", Route, `Drag along the road's way, ${LINE}`),
  feature("lake", "Lake", "3", Droplet, "Click for a lake, or drag from its middle to its shore.", ShapePanel),
  feature("pad", "Pad", "4", SquareDashed, "Click for level ground to build on, or drag from its middle to its edge.", ShapePanel),
  feature("peak", "Peak", "5", Mountain, "Click for a mountain, or drag from its summit to its foot.", ShapePanel),
  { id: "sculpt", label: "Sculpt", key: "b", icon: Shovel, hint: "Hold to shape the ground. Shift lowers, [ and ] change the size, and the right button looks around.", ...brush(false) },
  { id: "paint", label: "Paint", key: "p", icon: Paintbrush, hint: "Hold to paint the ground. [ and ] change the size, and the right button looks around.", ...brush(true) },
  { id: "coast", label: "Coast", key: "c", icon: TreePalm, group: "worlds", hint: "Draw a loop for each island, then press Make the island.", Panel: CoastPanel, Overlay: CoastSheet },
  { id: "heightmap", label: "Import", key: "u", icon: ImageUp, group: "worlds", hint: "Drop a PNG, a raw file or a GeoTIFF anywhere on the page.", Panel: HeightmapPanel },
  { id: "export", label: "Export", key: "x", icon: PackageOpen, group: "export", hint: "Drag out a square on the ground, or move this one, then download it.", Panel: ExportPanel, Overlay: ExportMarks },
];
