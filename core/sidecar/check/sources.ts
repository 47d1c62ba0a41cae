// Turns a place in a served script into a place in the project's files.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { unescape } from "node:querystring";
import { AnyMap, LEAST_UPPER_BOUND, originalPositionFor } from "@jridgewell/trace-mapping";
import type { Protocol } from "puppeteer-core";
import { config } from "../config.ts";
import { unlessGone } from "../server/proc.ts";
import { within } from "../time.ts";
import type { Tab } from "./browser.ts";
import type { Source } from "./observation.ts";
import type { Frame } from "./recorder.ts";
import type { Site } from "./site.ts";

const MOST_FRAMES = 200;
const MOST_SEGMENTS = 30;

export class Sources {
  private mapUrls: Promise<Map<string, string>> | undefined;
  private readonly site: Site;
  private readonly folder: string;
  private readonly tab: Tab | undefined;

  /** `folder` is where the server runs. With no tab, only scripts that can be fetched are mapped. */
  constructor(site: Site, folder: string, tab?: Tab) {
    this.site = site;
    this.folder = folder;
    this.tab = tab;
  }

  /** The first of the frames that is in the project's own code. */
  async locate(frames: Frame[]): Promise<Source | undefined> {
    for (const frame of frames.slice(0, MOST_FRAMES).filter(
      ({ url }) => !url.includes("node_modules") && (!url.startsWith("http") || this.site.owns(url)),
    )) {
      const place = await this.original(frame).catch(() => ({ url: frame.url, line: undefined }));
      const file = projectFile(place.url, this.folder);
      if (file) return { file, line: place.line };
    }
    return undefined;
  }

  /** Where a URL was asked for. A dev server adds lines to HTML and maps none of them, so those are searched. */
  async locateRequest(url: string, from: Frame): Promise<Source | undefined> {
    const source = await this.locate([from]);
    if (!source?.file.endsWith(".html")) return source;
    return findLine(source.file, [unescape(basename(new URL(url).pathname))]) ?? source;
  }

  private async original({ url, line, column }: Frame): Promise<{ url: string; line: number | undefined }> {
    const mapUrl = (await (this.mapUrls ??= this.listMaps())).get(url) ?? (await this.mapNamedIn(url));
    if (!mapUrl) return { url, line: line + 1 };
    const inline = mapUrl.startsWith("data:");
    const location = inline ? mapUrl : new URL(mapUrl, url).href;
    if (!inline && !this.site.owns(location)) return { url, line: undefined };
    const map = new AnyMap(inline ? await (await fetch(location)).text() : await this.read(location), url.startsWith("http") ? url : null);
    const needle = { line: line + 1, column };
    const before = originalPositionFor(map, needle);
    const found = before.source ? before : originalPositionFor(map, { ...needle, bias: LEAST_UPPER_BOUND });
    return { url: found.source ?? url, line: found.line ?? undefined };
  }

  /** The debugger does not list a module that never ran. */
  private async mapNamedIn(url: string): Promise<string | undefined> {
    return this.site.owns(url) ? /\/\/# sourceMappingURL=(\S+)\s*$/.exec(await this.read(url))?.[1] : undefined;
  }

  /** The debugger slows a page down, so it is on only for as long as it takes to list the scripts. */
  private async listMaps(): Promise<Map<string, string>> {
    const maps = new Map<string, string>();
    if (!this.tab) return maps;
    const { session } = this.tab;
    const note = ({
      url,
      sourceMapURL = "",
    }: { url: string } & Pick<Protocol.Debugger.ScriptParsedEvent, "sourceMapURL">) => void maps.set(url, sourceMapURL);
    session.on("Debugger.scriptParsed", note);
    await within(2000, Promise.all([session.send("Debugger.enable"), session.send("Debugger.disable")]));
    session.off("Debugger.scriptParsed", note);
    return maps;
  }

  private async read(url: string): Promise<string> {
    return (await (await this.site.get(url, 3000))?.text()) ?? "";
  }

  /** Where one of the served files imports a specifier. */
  findImport(urls: string[], specifier: string): Source | undefined {
    const quoted = [`"${specifier}"`, `'${specifier}'`];
    return urls.flatMap((url) => projectFile(url, this.folder) ?? []).flatMap((file) => findLine(file, quoted) ?? [])[0];
  }
}

function findLine(file: string, texts: string[]): Source | undefined {
  const lines = readFileSync(join(config.project, file), "utf8").split("\n");
  const index = lines.findIndex((line) => texts.some((text) => line.includes(text)));
  return index < 0 ? undefined : { file, line: index + 1 };
}

/** Bundlers put their own prefixes before a path, and a server may serve a folder of the project as its root. */
export function projectFile(url: string, serverFolder: string): string | undefined {
  const path = unescape(url.replace(/[?#].*/, "").replace(/^[\w-]+:\/\/[^/]*/, "")).replace(/\/$/, "/index.html");
  if (/node_modules|\/_?\.?next\//.test(path.replace(config.project, ""))) return undefined;
  const segments = path.split("/").filter((segment) => !["", ".", ".."].includes(segment)).slice(-MOST_SEGMENTS);
  const suffixes = segments.map((_, start) => segments.slice(start).join("/"));
  const inner = unlessGone(() => readdirSync(join(config.project, serverFolder)), [])
    .filter((name) => name !== "node_modules" && !name.startsWith("."))
    .map((name) => join(serverFolder, name));
  const [whole = "", ...shorter] = suffixes;
  const candidates = [
    ...[serverFolder, ...inner].map((folder) => join(folder, whole)),
    ...[whole, ...shorter].flatMap((suffix) => [suffix, join(serverFolder, suffix)]),
  ];
  return candidates.find((file) => !file.startsWith("..") &&
    unlessGone(() => statSync(join(config.project, file)).isFile(), false),
  );
}
