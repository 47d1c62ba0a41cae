import { ChevronRight } from "lucide-preact";
import { useMemo, useState } from "preact/hooks";
import type { FileDiff } from "../api/types.ts";
import { count, words } from "../ui/format.ts";

const FILES_AT_A_TIME = 100;
const LINES_AT_A_TIME = 500;
const OPEN_AT_FIRST = 8;

interface Row {
  kind: "hunk" | "added" | "removed" | "same";
  before?: number;
  after?: number;
  text: string;
}

function rowsOf(patch: string): Row[] {
  const rows: Row[] = [];
  let [before, after] = [0, 0];
  for (const line of patch.split(/\r?\n/)) {
    const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
    const text = line.slice(1);
    if (hunk) {
      [before, after] = [Number(hunk[1]), Number(hunk[2])];
      rows.push({ kind: "hunk", text: line });
    } else if (rows.length === 0) continue;
    else if (line.startsWith("+")) rows.push({ kind: "added", after: after++, text });
    else if (line.startsWith("-")) rows.push({ kind: "removed", before: before++, text });
    else if (line.startsWith(" ")) rows.push({ kind: "same", before: before++, after: after++, text });
  }
  return rows;
}

export function Diff({ files }: { files: FileDiff[] }) {
  const [shown, setShown] = useState(FILES_AT_A_TIME);
  return (
    <div class="diff">
      {files.slice(0, shown).map((file, index) => (
        <OneFile key={file.path} file={file} early={index < OPEN_AT_FIRST} />
      ))}
      {files.length > shown && (
        <button onClick={() => setShown(shown + FILES_AT_A_TIME)}>{count(files.length - shown, "more file")}</button>
      )}
    </div>
  );
}

function OneFile({ file, early }: { file: FileDiff; early: boolean }) {
  const rows = useMemo(() => rowsOf(file.patch), [file]);
  const [open, setOpen] = useState(early && rows.length <= LINES_AT_A_TIME);
  const [shown, setShown] = useState(LINES_AT_A_TIME);
  const total = (kind: Row["kind"]) => rows.filter((row) => row.kind === kind).length;
  return (
    <details open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <ChevronRight class="chevron" />
        <bdi>{file.path}</bdi>
        <span class="hint">{words(file.status)}</span>
        <span class="spacer" />
        <span class="tint-green">+{total("added")}</span>
        <span class="tint-red">−{total("removed")}</span>
      </summary>
      {rows.length === 0 && (
        <p class="pane-note">{file.binary ? "A binary or very large file." : "No line differs."}</p>
      )}
      {open &&
        rows.slice(0, shown).map(({ kind, before, after, text }, index) => (
          <div key={index} class={`diff-row ${kind}`}>
            <span>{before}</span>
            <span>{after}</span>
            <code>{text}</code>
          </div>
        ))}
      {rows.length > shown && (
        <button onClick={() => setShown(shown + 2 * LINES_AT_A_TIME)}>{count(rows.length - shown, "more line")}</button>
      )}
    </details>
  );
}
