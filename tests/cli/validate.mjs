// usage: node validate.mjs FILE.glb...
// Prints the errors and warnings of Khronos's validator, and fails if there are any.
import { readFileSync } from "node:fs";
import validator from "gltf-validator";

const WARNING = 1;
for (const path of process.argv.slice(2)) {
  const report = await validator.validateBytes(new Uint8Array(readFileSync(path)));
  for (const issue of report.issues.messages.filter((m) => m.severity <= WARNING)) {
    console.log(`${path}: ${issue.code} at ${issue.pointer}: ${issue.message}`);
    process.exitCode = 1;
  }
}
