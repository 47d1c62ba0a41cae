// Turns a place in a served script into a place in the project's files.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { unescape } from "node:querystring";
import { AnyMap, LEAST_UPPER_BOUND, originalPositionFor } from "@jridgewell/trace-mapping";
import type { Protocol } from "puppeteer-core";
import { config } from "../config.ts";
import { isLocal } from "../server/address.ts";
import { unlessGone } from "../server/proc.ts";
import { within } from "../time.ts";
import type { Tab } from "./browser.ts";
import type { Source } from "./observation.ts";
import type { Frame } from "./recorder.ts";

export class Sources {
  private mapUrls: Promise<Map<string, string>> | undefined;
  private readonly tab: Tab;
  private readonly port: number;

  constructor(tab: Tab, port: number) {
    this.tab = tab;
    this.port = port;
  }

  /** The first of the frames that is in the project's own code. */
  async locate(frames: Frame[]): Promise<Source | undefined> {
    for (const frame of frames.filter(
      ({ url }) => !url.includes("node_modules") && (!url.startsWith("http") || isLocal(url, this.port)),
    )) {
      const place = await this.original(frame).catch(() => ({ url: frame.url, line: undefined }));
      const file = projectFile(place.url);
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
    if (!inline && !isLocal(location, this.port)) return { url, line: undefined };
    const map = new AnyMap(await read(location), url.startsWith("http") ? url : null);
    const needle = { line: line + 1, column };
    const before = originalPositionFor(map, needle);
    const found = before.source ? before : originalPositionFor(map, { ...needle, bias: LEAST_UPPER_BOUND });
    return { url: found.source ?? url, line: found.line ?? undefined };
  }

  /** The debugger does not list a module that never ran. */
  private async mapNamedIn(url: string): Promise<string | undefined> {
    return isLocal(url, this.port) ? /\/\/# sourceMappingURL=(\S+)\s*$/.exec(await read(url))?.[1] : undefined;
  }

  /** The debugger slows a page down, so it is on only for as long as it takes to list the scripts. */
  private async listMaps(): Promise<Map<string, string>> {
    const { session } = this.tab;
    const maps = new Map<string, string>();
    const note = ({
      url,
      sourceMapURL = "",
    }: { url: string } & Pick<Protocol.Debugger.ScriptParsedEvent, "sourceMapURL">) => void maps.set(url, sourceMapURL);
    session.on("Debugger.scriptParsed", note);
    await within(2000, Promise.all([session.send("Debugger.enable"), session.send("Debugger.disable")]));
    session.off("Debugger.scriptParsed", note);
    return maps;
  }
}

async function read(url: string): Promise<string> {
  return (await fetch(url, { signal: AbortSignal.timeout(3000), redirect: "error" })).text();
}

/** Where one of the served files imports a specifier. */
export function findImport(urls: string[], specifier: string): Source | undefined {
  const quoted = [`"${specifier}"`, `'${specifier}'`];
  return urls.flatMap((url) => projectFile(url) ?? []).flatMap((file) => findLine(file, quoted) ?? [])[0];
}

function findLine(file: string, texts: string[]): Source | undefined {
  const lines = readFileSync(join(config.project, file), "utf8").split("\n");
  const index = lines.findIndex((line) => texts.some((text) => line.includes(text)));
  return index < 0 ? undefined : { file, line: index + 1 };
}

/** Bundlers put their own prefixes before a path, and a server may serve a folder of the project as its root. */
export function projectFile(url: string): string | undefined {
  const path = unescape(url.replace(/[?#].*/, "").replace(/^[\w-]+:\/\/[^/]*/, "")).replace(/\/$/, "/index.html");
  if (/node_modules|\/_?\.?next\//.test(path.replace(config.project, ""))) return undefined;
  const segments = path.split("/").filter((segment) => !["", ".", ".."].includes(segment));
  const suffixes = segments.map((_, start) => segments.slice(start).join("/"));
  const folders = readdirSync(config.project).filter((name) => name !== "node_modules" && !name.startsWith("."));
  const [whole = "", ...shorter] = suffixes;
  return [whole, ...folders.map((folder) => join(folder, whole)), ...shorter].find((file) =>
    unlessGone(() => statSync(join(config.project, file)).isFile(), false),
  );
}
