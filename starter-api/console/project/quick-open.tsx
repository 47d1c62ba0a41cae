import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { folderOf, nameOf } from "../state/tree-changes.ts";
import { closeDialog, Dialog } from "../ui/dialog.tsx";
import { movedIndex } from "../ui/keys.ts";
import { FileIcon } from "./file-icon.tsx";
import type { View } from "./view.ts";

const MOST_SHOWN = 50;

/** Lower is better: the name starts with the query, the name or path holds it, or the path has its letters in order. */
function rank(path: string, query: string): number | undefined {
  const inName = nameOf(path).indexOf(query);
  if (inName >= 0) return Math.sign(inName);
  if (path.includes(query)) return 2;
  let from = 0;
  return [...query].every((letter) => (from = path.indexOf(letter, from) + 1) > 0) ? 3 : undefined;
}

function search(paths: Iterable<string>, typed: string): string[] {
  const query = typed.trim().toLowerCase();
  return [...paths]
    .flatMap((path) => {
      const score = rank(path.toLowerCase(), query);
      return score === undefined ? [] : [{ path, score }];
    })
    .sort((a, b) => a.score - b.score || a.path.length - b.path.length)
    .slice(0, MOST_SHOWN)
    .map(({ path }) => path);
}

export function QuickOpen({ view }: { view: View }) {
  const [query, setQuery] = useState("");
  const [chosen, setChosen] = useState(0);
  const entries = view.files.entries.value;
  const matches = useMemo(() => search(entries?.keys() ?? [], query), [entries, query]);
  useLayoutEffect(
    () => void document.getElementById(`match-${chosen}`)?.scrollIntoView({ block: "nearest" }),
    [chosen],
  );

  function open(path: string | undefined) {
    if (path === undefined) return;
    closeDialog();
    view.edit(path);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Enter") open(matches[chosen]);
    else if (/Up|Down/.test(event.key)) setChosen(movedIndex(event.key, chosen, matches.length, "column") ?? chosen);
    else return;
    event.preventDefault();
  }

  return (
    <Dialog label="Go to a file" kind="quick-open">
      <input
        role="combobox"
        aria-label="File name"
        aria-expanded
        aria-controls="matches"
        aria-activedescendant={`match-${chosen}`}
        placeholder="Go to a file"
        autocomplete="off"
        spellcheck={false}
        onKeyDown={onKeyDown}
        onInput={(event) => {
          setQuery(event.currentTarget.value);
          setChosen(0);
        }}
      />
      <div id="matches" role="listbox" aria-label="Files" tabIndex={-1}>
        {matches.map((path, index) => (
          <div
            key={path}
            id={`match-${index}`}
            role="option"
            aria-selected={index === chosen}
            onClick={() => open(path)}
          >
            <FileIcon path={path} />
            <bdi>{nameOf(path)}</bdi>
            <bdi class="hint">{folderOf(path)}</bdi>
          </div>
        ))}
        {matches.length === 0 && <p class="pane-note">No file matches.</p>}
      </div>
    </Dialog>
  );
}
