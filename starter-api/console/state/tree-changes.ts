import type { Change, FileEntry } from "../api/types.ts";
import type { Files } from "./files.ts";

const READS_AT_ONCE = 5;

export const nameOf = (path: string) => path.slice(path.lastIndexOf("/") + 1);

/** With its last slash, or empty at the root. */
export const folderOf = (path: string) => path.slice(0, path.lastIndexOf("/") + 1);

const isAtOrBeneath = (path: string, fileOrFolder: string) => `${path}/`.startsWith(`${fileOrFolder}/`);

/** Gives the new file's path. */
export async function createFile(files: Files, typed: string): Promise<string> {
  if (typed.trim().endsWith("/")) throw new Error("Add a file name. A folder exists once it holds a file.");
  const path = tidy(typed);
  await files.change((entries) => {
    refuseTaken(entries, path);
    return { files: [{ path, content: "" }], message: `Add ${nameOf(path)}` };
  });
  return path;
}

export async function deletePath(files: Files, path: string) {
  await files.change(() => {
    refuseUnsaved(files, path);
    return { delete: [path], message: `Delete ${nameOf(path)}` };
  });
}

export async function renamePath(files: Files, from: string, typed: string) {
  const to = tidy(typed);
  if (to === from) return;
  const moved = (path: string) => (isAtOrBeneath(path, from) ? to + path.slice(from.length) : path);
  const active = files.active.value?.path;
  const open = files.tabs.value.map((file) => file.path).filter((path) => isAtOrBeneath(path, from));

  await files.change(async (entries) => {
    refuseUnsaved(files, from);
    refuseTaken(entries, to);
    const waiting = [...entries.values()].filter(({ path }) => isAtOrBeneath(path, from));
    const copies: Change["files"] = [];
    while (waiting.length > 0) {
      const reads = waiting.splice(0, READS_AT_ONCE).map(async ({ path, executable }) => {
        const content = await base64(await files.api.file(path, files.version));
        copies.push({ path: moved(path), content, encoding: "base64", executable });
      });
      await Promise.all(reads);
    }
    return { files: copies, delete: [from], message: `Rename ${nameOf(from)} to ${nameOf(to)}` };
  });
  for (const path of active === undefined ? open : [...open, active]) files.open(moved(path));
}

/** The path as the API will store it. */
function tidy(typed: string) {
  const names = typed.trim().split(/[/\\]/);
  return names.filter((name) => name !== "" && name !== ".").join("/");
}

function refuseTaken(entries: Map<string, FileEntry>, path: string) {
  if ([...entries.keys()].some((other) => isAtOrBeneath(other, path))) throw new Error(`${path} already exists.`);
}

function refuseUnsaved(files: Files, path: string) {
  const unsaved = files.tabs.value.find((file) => file.unsaved.value && isAtOrBeneath(file.path, path));
  if (unsaved) throw new Error(`${unsaved.path} has text that is not saved. Settle that first.`);
}

function base64(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve((reader.result as string).split(",")[1] ?? "");
    reader.onerror = () => reject(new Error("The file could not be read."));
    reader.readAsDataURL(blob);
  });
}
