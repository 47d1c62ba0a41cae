// A package registry that runs inside a sandbox, and prints each request's path.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";

const PORT = 4873;
const VERSIONS = ["1.0.0", "2.0.0"];
const PACKAGES = { base: {}, plugin: { peerDependencies: { base: "1" } }, flaky: {} };

/** More drops than npm retries by itself. */
let drops = 3;

function archive(manifest) {
  mkdirSync("package", { recursive: true });
  writeFileSync("package/package.json", JSON.stringify(manifest));
  return execFileSync("tar", ["-cz", "package"]);
}

createServer((request, response) => {
  console.log(request.url);
  const [, name, , file] = request.url.split("/");
  if (!(name in PACKAGES)) return response.writeHead(name === "down" ? 503 : 404).end("{}");
  const manifest = (version) => ({ name, version, ...PACKAGES[name] });
  if (!file) {
    const listed = (version) => ({ ...manifest(version), dist: { tarball: `http://127.0.0.1:${PORT}/${name}/-/${version}.tgz` } });
    const versions = Object.fromEntries(VERSIONS.map((version) => [version, listed(version)]));
    return response.end(JSON.stringify({ name, versions, "dist-tags": { latest: VERSIONS.at(-1) } }));
  }
  const bytes = archive(manifest(file.replace(".tgz", "")));
  response.setHeader("content-length", bytes.length);
  if (name === "flaky" && drops-- > 0) return response.write(bytes.subarray(0, 20), () => response.destroy());
  response.end(bytes);
}).listen(PORT, "127.0.0.1");
