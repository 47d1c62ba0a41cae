// Builds the sandboxes' daemon into the one file named by the first argument.
import { writeFileSync } from "node:fs";
import { build } from "esbuild";
import { licences } from "../../config/licences.mjs";

const { metafile } = await build({
  absWorkingDir: import.meta.dirname,
  entryPoints: ["src/main/ts/envd.ts"],
  outfile: process.argv[2],
  bundle: true,
  platform: "node",
  metafile: true,
  logLevel: "warning",
});
writeFileSync(`${process.argv[2]}.THIRD-PARTY.txt`, licences(metafile, import.meta.dirname));
