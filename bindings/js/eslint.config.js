// For every script in the repository; scripts/lint runs it from the top.
import js from "@eslint/js";
import globals from "globals";
import ts from "typescript-eslint";

export default ts.config(js.configs.recommended, ts.configs.recommended, {
  languageOptions: { globals: { ...globals.browser, ...globals.node } },
});
