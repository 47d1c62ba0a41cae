// Builds the sidecar into the one file named by the first argument. It runs on Node 20 with nothing installed.
import { writeFileSync } from "node:fs";
import { build } from "esbuild";
import { licences } from "../../config/licences.mjs";

const { metafile } = await build({
  absWorkingDir: import.meta.dirname,
  entryPoints: ["main.ts"],
  outfile: process.argv[2],
  bundle: true,
  platform: "node",
  // A user's template may have any Node that the doctor accepts, and a paused sandbox keeps its own.
  target: "node20",
  format: "esm",
  minify: true,
  metafile: true,
  logLevel: "warning",
  // Bundled CommonJS packages call require for Node's own modules.
  banner: {
    js: 'import { createRequire as pawlRequire } from "node:module"; const require = pawlRequire(import.meta.url);',
  },
});
writeFileSync(`${process.argv[2]}.THIRD-PARTY.txt`, licences(metafile, import.meta.dirname));
