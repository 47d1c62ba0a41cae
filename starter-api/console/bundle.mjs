// Builds the console into the folder named by the first argument, unless that folder was built from the same inputs.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { licences } from "../../config/licences.mjs";

const source = import.meta.dirname;
const target = resolve(process.argv[2] ?? "");
const stamp = join(target, "inputs.sha256");
const inputs = hashOfInputs();

if (process.argv.length !== 3) throw new Error("Usage: node bundle.mjs FOLDER");
if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== inputs) {
  await bundle();
  writeFileSync(stamp, inputs);
}

function hashOfInputs() {
  const hash = createHash("sha256");
  const names = readdirSync(source, { recursive: true, encoding: "utf8" }).sort();
  for (const name of [...names, "../../package-lock.json", "../../tsconfig.json", "../../config/licences.mjs"]) {
    if (statSync(join(source, name)).isFile()) hash.update(name).update(readFileSync(join(source, name)));
  }
  return hash.digest("hex");
}

async function bundle() {
  const { build } = await import("esbuild");
  const assets = join(target, "assets");
  const { outputFiles, metafile } = await build({
    absWorkingDir: source,
    entryPoints: ["main.tsx", "icon.svg"],
    outdir: assets,
    entryNames: "[name]-[hash]",
    loader: { ".svg": "copy", ".woff2": "file", ".ttf": "file" },
    bundle: true,
    splitting: true,
    format: "esm",
    target: "es2022",
    minify: true,
    legalComments: "none",
    metafile: true,
    write: false,
    logLevel: "warning",
  });

  rmSync(stamp, { force: true });
  rmSync(assets, { recursive: true, force: true });
  mkdirSync(assets, { recursive: true });
  let page = readFileSync(join(source, "index.html"), "utf8");
  for (const { path, contents } of outputFiles) {
    // The entry's stylesheet has the styles of every chunk.
    if (path.endsWith(".css") && !basename(path).startsWith("main-")) continue;
    writeFileSync(path, contents);
    if (!path.endsWith(".woff2")) writeFileSync(`${path}.gz`, gzipSync(contents));
    page = page.replace(`{{${basename(path).replace(/-\w+\./, ".")}}}`, `/assets/${basename(path)}`);
  }
  writeFileSync(join(target, "index.html"), page);
  writeFileSync(join(target, "THIRD-PARTY.txt"), licences(metafile, source));
}
