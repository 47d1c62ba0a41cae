// Builds the sidecar into the one file named by the first argument. It runs on Node 20 with nothing installed.
import { build } from "esbuild";

await build({
  absWorkingDir: import.meta.dirname,
  entryPoints: ["main.ts"],
  outfile: process.argv[2],
  bundle: true,
  platform: "node",
  target: "node20",
  format: "esm",
  minify: true,
  logLevel: "warning",
  // Bundled CommonJS packages call require for Node's own modules.
  banner: {
    js: 'import { createRequire as pawlRequire } from "node:module"; const require = pawlRequire(import.meta.url);',
  },
});
