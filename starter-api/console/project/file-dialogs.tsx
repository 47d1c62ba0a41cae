import { useLayoutEffect, useRef } from "preact/hooks";
import { createFile, deletePath, folderOf, renamePath } from "../state/tree-changes.ts";
import { FormDialog } from "../ui/dialog.tsx";
import type { View } from "./view.ts";

export function NewFile({ view }: { view: View }) {
  async function action(field: (name: string) => string) {
    view.edit(await createFile(view.files, field("path")));
  }
  return (
    <FormDialog title="New file" verb="Create" action={action}>
      <PathField initial={folderOf(view.files.active.peek()?.path ?? "")} />
    </FormDialog>
  );
}

export function Rename({ view, path }: { view: View; path: string }) {
  return (
    <FormDialog title="Rename or move" verb="Rename" action={(field) => renamePath(view.files, path, field("path"))}>
      <PathField initial={path} />
    </FormDialog>
  );
}

export function Delete({ view, path, isFolder }: { view: View; path: string; isFolder: boolean }) {
  return (
    <FormDialog
      title={`Delete this ${isFolder ? "folder" : "file"}?`}
      verb="Delete"
      danger
      action={() => deletePath(view.files, path)}
    >
      <p>
        <code>{path}</code> {isFolder && "and everything in it"} will not be in the next version. The history keeps it.
      </p>
    </FormDialog>
  );
}

function PathField({ initial }: { initial: string }) {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (!input.current) return;
    input.current.value = initial;
    input.current.setSelectionRange(folderOf(initial).length, initial.replace(/([^/])\.\w+$/, "$1").length);
  }, []);
  return (
    <label>
      Path
      <input ref={input} name="path" required autocomplete="off" spellcheck={false} />
      <span class="hint">From the project's root. New folders are made as needed.</span>
    </label>
  );
}
