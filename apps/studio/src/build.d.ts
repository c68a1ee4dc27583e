/** The presets that have a picture in public/presets. build.mjs fills this in. */
declare const PICTURED_PRESETS: readonly string[];
