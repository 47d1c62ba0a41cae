import { readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";

/**
 * The licences and notices of the packages in a bundle, which must travel with it.
 * @param {import("esbuild").Metafile} metafile
 * @param {string} source the folder that the metafile's paths start from
 */
export function licences(metafile, source) {
  const paths = Object.keys(metafile.inputs);
  const folders = new Set(paths.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  return [...folders]
    .map((folder) => {
      const read = (/** @type {string} */ name) => readFileSync(resolve(source, folder, name), "utf8");
      const { name, version, license } = JSON.parse(read("package.json"));
      const texts = readdirSync(resolve(source, folder)).filter((file) => /^(licen[cs]e|(thirdparty)?notice)/i.test(file));
      return [`${name} ${version} (${license})`, ...texts.map(read)].join("\n\n");
    })
    .join("\n\n\n");
}
