import { serve } from "./remote.js";
import { Scene } from "./scene.js";

serve(new Scene());
