import { Check, CircleAlert, CloudOff, FileCode, FilePlus, X } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import { NewFile } from "../project/file-dialogs.tsx";
import { FileIcon } from "../project/file-icon.tsx";
import { Problem } from "../project/problem.tsx";
import type { View } from "../project/view.ts";
import type { Files } from "../state/files.ts";
import type { OpenFile } from "../state/open-file.ts";
import { nameOf } from "../state/tree-changes.ts";
import { showDialog } from "../ui/dialog.tsx";
import { MODIFIER } from "../ui/format.ts";
import { useLoaded } from "../ui/hooks.ts";
import { roving } from "../ui/keys.ts";
import { Notice, Spinner } from "../ui/parts.tsx";
import { toast } from "../ui/toast.tsx";
import { Decision } from "./decision.tsx";
import { NotText } from "./not-text.tsx";

export function EditorPane({ view, hidden }: { view: View; hidden: boolean }) {
  const { files, feed } = view;
  const file = files.active.value;
  const kind = file?.kind.value;
  const broken = feed.broken.value;
  const { value: module, error } = useLoaded(() => import("./editor.ts"), []);
  const host = useRef<HTMLDivElement>(null);
  useEffect(() => (host.current ? module?.mountEditor(host.current, view) : undefined), [module]);

  return (
    <section class="editor-pane" aria-label="Editor" hidden={hidden}>
      <header class="editor-head">
        <FileTabs view={view} />
        <SaveState files={files} />
      </header>
      {file && <Decision view={view} file={file} />}
      {/* Monaco puts its menu here, and defines its colours only under this class. */}
      <div ref={host} class="editor monaco-component" hidden={kind !== "text" || !module} />
      {!file && files.entries.value && <NoFile view={view} />}
      {(kind === "loading" || !files.entries.value || (kind === "text" && !module && !error)) && (
        <Notice icon="waiting" title="Opening">
          <p>{files.trouble.value}</p>
        </Notice>
      )}
      {kind === "text" && error && (
        <Notice icon={CloudOff} title="The editor did not load">
          <button onClick={() => location.reload()}>Reload the page</button>
        </Notice>
      )}
      {file && (kind === "binary" || kind === "huge") && <NotText files={files} file={file} />}
      {broken && <Problem view={view} build={broken} error={broken.error} />}
    </section>
  );
}

function FileTabs({ view: { files, feed } }: { view: View }) {
  const list = useRef<HTMLDivElement>(null);
  const active = files.active.value;
  const activeTab = () => list.current?.querySelector<HTMLElement>("[aria-selected=true]");
  useEffect(() => void activeTab()?.scrollIntoView({ block: "nearest" }), [active]);

  async function close(file: OpenFile) {
    if (!(await files.close(file))) toast(`${file.path} stays open, since it has text that is not saved.`);
    requestAnimationFrame(() => activeTab()?.focus());
  }

  return (
    <div ref={list} class="file-tabs" role="tablist" aria-label="Open files" onKeyDown={roving("row")}>
      {files.tabs.value.map((file) => (
        <button
          key={file.path}
          role="tab"
          title={file.path}
          aria-selected={file === active}
          tabIndex={file === active ? 0 : -1}
          data-unsaved={file.unsaved.value}
          data-broken={!!file.obstacle.value || file.path === feed.broken.value?.error.file}
          onClick={() => files.open(file.path)}
          onAuxClick={(event) => void (event.button === 1 && close(file))}
          onKeyDown={(event) => void (event.key === "Delete" && close(file))}
        >
          <FileIcon path={file.path} />
          <bdi>{nameOf(file.path)}</bdi>
          <span
            class="close"
            title="Close (Delete)"
            aria-hidden="true"
            onClick={(event) => {
              event.stopPropagation();
              void close(file);
            }}
          >
            <X />
          </span>
        </button>
      ))}
    </div>
  );
}

function SaveState({ files }: { files: Files }) {
  if (files.tabs.value.length === 0) return null;
  const stuck = files.trouble.value ?? files.tabs.value.find((file) => file.obstacle.value);
  let [icon, text] = [<Check />, "Saved"];
  if (files.unsaved.value) [icon, text] = stuck ? [<CircleAlert />, "Not saved"] : [<Spinner />, "Saving"];
  return (
    <span class="save-state" role="status" data-broken={text === "Not saved"}>
      {icon} {text}
    </span>
  );
}

function NoFile({ view }: { view: View }) {
  return (
    <Notice icon={FileCode} title={view.files.entries.value?.size ? "No file is open" : "This project has no files"}>
      <p>
        Each change is saved as you type, checked, and then goes live. <kbd>{MODIFIER}</kbd> <kbd>P</kbd> finds a file.
      </p>
      <button onClick={() => showDialog(<NewFile view={view} />)}>
        <FilePlus /> New file
      </button>
    </Notice>
  );
}
