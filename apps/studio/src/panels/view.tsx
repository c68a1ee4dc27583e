// Time, weather and quality. None of this is part of the recipe.
import { Camera } from "lucide-react";
import type { ReactNode } from "react";
import { download, fileName } from "../document/download.js";
import { currentDoc } from "../document/store.js";
import { Segments, Slider, titled } from "../page/controls.js";
import { report } from "../page/messages.js";
import { setLook, stage, useWorld } from "../page/world.js";
import { useRecipe } from "../recipe/store.js";
import { LOOK_RANGES, QUALITIES, USUAL_LOOK, VIEWPOINTS } from "../stage/api.js";

const TIMES = { Dawn: 6.4, Noon: 12, Afternoon: USUAL_LOOK.hour, Sunset: 17.8 };
const WEATHERS = { Clear: { clouds: 0, haze: 0.6 }, Fair: { clouds: USUAL_LOOK.clouds, haze: USUAL_LOOK.haze }, Cloudy: { clouds: 0.8, haze: 1.6 }, Misty: { clouds: 0.6, haze: 6 } };

const optionsOf = <T extends string>(names: readonly T[]): { value: T; label: string }[] => names.map((value) => ({ value, label: titled(value) }));
const namesIn = <T extends object>(table: T): (keyof T & string)[] => Object.keys(table) as (keyof T & string)[];
const clock = (hour: number): string => `${Math.floor(Math.round(hour * 60) / 60)}:${String(Math.round(hour * 60) % 60).padStart(2, "0")}`;

export function View(): ReactNode {
  const look = useWorld((world) => world.look);
  const quality = useWorld((world) => world.frame?.quality);
  const layers = useRecipe((recipe) => recipe.tables?.layers);
  const slider = (name: keyof typeof LOOK_RANGES) => ({ value: look[name], min: LOOK_RANGES[name][0], max: LOOK_RANGES[name][1], onChange: (value: number) => setLook({ [name]: value }) });
  return (
    <div className="stack">
      <h3>Time of day</h3>
      <Segments label="Time of day" options={optionsOf(namesIn(TIMES))} value={namesIn(TIMES).find((name) => TIMES[name] === look.hour)} onChange={(name) => setLook({ hour: TIMES[name] })} />
      <Slider label="Time" {...slider("hour")} step={0.05} text={clock(look.hour)} />
      <h3>Weather</h3>
      <Segments label="Weather" options={optionsOf(namesIn(WEATHERS))} value={namesIn(WEATHERS).find((name) => WEATHERS[name].clouds === look.clouds && WEATHERS[name].haze === look.haze)} onChange={(name) => setLook(WEATHERS[name])} />
      <Slider label="Clouds" help="How much of the sky they cover" {...slider("clouds")} />
      <Slider label="Haze" help="1 is a clear day" {...slider("haze")} step={0.1} />
      <h3>Take me to</h3>
      <Segments label="Viewpoint" options={optionsOf(VIEWPOINTS.filter((each) => each !== "orbit"))} value={undefined} onChange={(place) => void stage.goTo(place).catch(report)} />
      <h3>Picture</h3>
      <Slider label="Field of view" unit="degrees" {...slider("fieldOfView")} step={1} />
      <div className="field wide" data-help="Auto follows how fast this computer draws">
        <label htmlFor="quality">Quality</label>
        <select id="quality" value={look.quality} onChange={(event) => setLook({ quality: event.target.value as typeof look.quality })}>
          <option value="auto">auto{look.quality === "auto" && quality && ` (now ${quality})`}</option>
          {QUALITIES.map((each) => <option key={each}>{each}</option>)}
        </select>
      </div>
      <div className="field wide" data-help="Colours the ground by one of the layers that can be exported">
        <label htmlFor="layer">Colour by</label>
        <select id="layer" value={look.layer ?? ""} onChange={(event) => setLook({ layer: event.target.value || null })}>
          <option value="">natural cover</option>
          {layers?.map((each) => <option key={each}>{each}</option>)}
        </select>
      </div>
      <div className="field wide">
        <label htmlFor="props">Trees, rocks</label>
        <input id="props" type="checkbox" role="switch" checked={look.props} onChange={(event) => setLook({ props: event.target.checked })} />
      </div>
      <button type="button" className="button" onClick={() => void stage.snapshot().then((png) => download(`${fileName(currentDoc().name)}.png`, png), report)}><Camera size={16} />Save this picture</button>
    </div>
  );
}
