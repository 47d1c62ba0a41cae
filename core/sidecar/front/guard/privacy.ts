// Which files are not for visitors.
import { realpathSync, type Stats } from "node:fs";
import { config } from "../../config.ts";
import { unlessGone } from "../../server/proc.ts";
import { readSmall, sha256 } from "../../workspace/folders.ts";
import { backEnd } from "./back-end.ts";
import { layout } from "./layout.ts";
import { isPublished } from "./mentions.ts";
import { BACK_END, BUILD_OUTPUT, CODE, HIDDEN_FOLDER, PACKAGE, PUBLISHED, RECORDS, SECRET, SENSITIVE, UPLOADS } from "./names.ts";
import { endsLike } from "./references.ts";

/** No file server may serve a "secret" or a "sensitive" file. The app's own may choose to serve its "data". */
export type Privacy = "outside" | "secret" | "sensitive" | "data";

/** A version's pictures and films are taken to be unchanged if their size is. Reading each would slow every page. */
const MEDIA = /\.(png|jpe?g|gif|webp|avif|svg|ico|mp[34]|webm|mov|ogg|wav|glb)$/i;

const hashes = new Map<string, { changedAt: number; hash: string }>();

/** Undefined for a file that visitors may have. */
export function privacyOf(file: string, stats: Stats): Privacy | undefined {
  const real = unlessGone(() => realpathSync.native(file), file);
  if (SECRET.test(real)) return "secret";
  // An app may link one of its folders to PAWL_DATA_DIR.
  const path = within(config.project, within(config.dataDir, real) === undefined ? real : file);
  if (path === undefined) return PACKAGE.test(real) && !SENSITIVE.test(real) ? undefined : "outside";
  if (CODE.test(path) || PUBLISHED.test(path)) return undefined;
  const privacy = SENSITIVE.test(path) && !UPLOADS.test(path) ? "sensitive" : isData(path, stats) ? "data" : undefined;
  return privacy && !isPublished(path) ? privacy : undefined;
}

/** What the app has written or changed, what its back end reads, and whatever it keeps in a hidden folder or a back end's. */
function isData(path: string, stats: Stats): boolean {
  const { sources } = layout();
  if (BUILD_OUTPUT.test(path)) return false;
  if (BACK_END.test(path) || HIDDEN_FOLDER.test(path) || isReadByServer(path)) return true;
  const source = sources?.get(path);
  return sources !== undefined && (source?.size !== stats.size || (!MEDIA.test(path) && source.hash !== hashOf(path, stats)));
}

function isReadByServer(path: string): boolean {
  return RECORDS.test(path) && (backEnd().files.has(path) || backEnd().records.some((ending) => endsLike(path, ending)));
}

function hashOf(path: string, { ctimeMs, size }: Stats): string {
  const known = hashes.get(path);
  if (known?.changedAt === ctimeMs) return known.hash;
  const hash = sha256(readSmall(path, size) ?? Buffer.of());
  hashes.set(path, { changedAt: ctimeMs, hash });
  return hash;
}

export function within(folder: string, file: string): string | undefined {
  return file.startsWith(`${folder}/`) ? file.slice(folder.length + 1) : undefined;
}
