import { ChevronRight, FilePlus, Pencil, Search, Trash2 } from "lucide-preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { folderOf } from "../state/tree-changes.ts";
import { showDialog } from "../ui/dialog.tsx";
import { MODIFIER } from "../ui/format.ts";
import { movedIndex } from "../ui/keys.ts";
import { IconButton } from "../ui/parts.tsx";
import { Delete, NewFile, Rename } from "./file-dialogs.tsx";
import { FileIcon } from "./file-icon.tsx";
import { QuickOpen } from "./quick-open.tsx";
import { foldersAbove, rowsOf, type TreeNode, treeOf } from "./tree-rows.ts";
import type { View } from "./view.ts";

const ROW_PX = 26;
const SPARE_ROWS = 10;

export function FileActions({ view }: { view: View }) {
  return (
    <>
      <span class="spacer" />
      <IconButton
        icon={Search}
        label={`Go to a file (${MODIFIER} P)`}
        onClick={() => showDialog(<QuickOpen view={view} />)}
      />
      <IconButton icon={FilePlus} label="New file" onClick={() => showDialog(<NewFile view={view} />)} />
    </>
  );
}

/** Only the rows in sight are in the page, so the focus stays on the tree and a cursor moves within it. */
export function Tree({ view, hidden }: { view: View; hidden: boolean }) {
  const entries = view.files.entries.value;
  const activePath = view.files.active.value?.path;
  const brokenPath = view.feed.broken.value?.error.file;
  const element = useRef<HTMLDivElement>(null);
  const [expanded, setExpanded] = useState(new Set<string>());
  const [cursorPath, setCursorPath] = useState("");
  const [scrollTop, setScrollTop] = useState(0);
  const root = useMemo(() => treeOf(entries?.keys() ?? []), [entries]);
  const rows = useMemo(() => rowsOf(root, expanded), [root, expanded]);
  const indexOf = (path: string) => rows.findIndex((row) => row.path === path);
  const cursor = Math.max(0, indexOf(cursorPath));

  useEffect(() => {
    if (activePath === undefined) return;
    setExpanded(new Set([...expanded, ...foldersAbove(activePath)]));
    setCursorPath(activePath);
  }, [activePath]);

  useLayoutEffect(() => {
    const tree = element.current;
    const top = cursor * ROW_PX;
    tree?.scrollTo(0, Math.min(top, Math.max(tree.scrollTop, top + 1.5 * ROW_PX - tree.clientHeight)));
  }, [cursorPath, hidden]);

  function activate({ path, children }: TreeNode) {
    setCursorPath(path);
    if (!children) return view.edit(path);
    const next = new Set(expanded);
    if (!next.delete(path)) next.add(path);
    setExpanded(next);
  }

  const rename = ({ path }: TreeNode) => showDialog(<Rename view={view} path={path} />);
  const remove = ({ path, children }: TreeNode) => showDialog(<Delete view={view} path={path} isFolder={!!children} />);

  function onKeyDown(event: KeyboardEvent) {
    const row = rows[cursor];
    if (!row || event.altKey) return;
    const { key } = event;
    const open = expanded.has(row.path);
    const moveTo = (index: number) => setCursorPath((rows[index] ?? row).path);
    const moved = movedIndex(key, cursor, rows.length, "column");
    if (moved !== undefined) moveTo(moved);
    else if (key === "Enter" || key === " ") activate(row);
    else if (key === "ArrowRight" && open) moveTo(cursor + 1);
    else if (key === "ArrowRight" && row.children) activate(row);
    else if (key === "ArrowLeft" && open) activate(row);
    else if (key === "ArrowLeft") moveTo(indexOf(folderOf(row.path).slice(0, -1)));
    else if (key === "F2") rename(row);
    else if (key === "Delete" || key === "Backspace") remove(row);
    else if (key.length === 1 && !event.ctrlKey && !event.metaKey) {
      moveTo(rows.findIndex(({ name }, index) => index > cursor && name.toLowerCase().startsWith(key)));
    } else return;
    event.preventDefault();
  }

  if (rows.length === 0) return hidden ? null : <p class="pane-note">{entries ? "No files yet." : "Loading files…"}</p>;
  const first = Math.max(0, Math.floor(scrollTop / ROW_PX) - SPARE_ROWS);
  const inSight = rows.slice(first, first + Math.max(screen.height, innerHeight) / ROW_PX + 2 * SPARE_ROWS);
  return (
    <div
      ref={element}
      class="tree"
      role="tree"
      aria-label="Files"
      aria-activedescendant={`row-${cursor}`}
      tabIndex={0}
      hidden={hidden}
      onKeyDown={onKeyDown}
      onScroll={(event) => setScrollTop(event.currentTarget.scrollTop)}
    >
      <div role="none" style={{ height: `${rows.length * ROW_PX}px`, paddingTop: `${first * ROW_PX}px` }}>
        {inSight.map((row, offset) => (
          <div
            key={row.path}
            id={`row-${first + offset}`}
            role="treeitem"
            title={row.path}
            aria-level={row.depth + 1}
            aria-expanded={row.children && expanded.has(row.path)}
            aria-selected={row.path === activePath}
            data-cursor={first + offset === cursor}
            data-broken={`${brokenPath ?? ""}/`.startsWith(`${row.path}/`)}
            style={{ height: `${ROW_PX}px`, paddingLeft: `${8 + 14 * row.depth}px` }}
            onClick={() => activate(row)}
          >
            {row.children ? <ChevronRight class="chevron" /> : <FileIcon path={row.path} />}
            <bdi>{row.name}</bdi>
            <span class="row-actions" aria-hidden="true" onClick={(event) => event.stopPropagation()}>
              <span title="Rename (F2)" onClick={() => rename(row)}>
                <Pencil />
              </span>
              <span title="Delete" onClick={() => remove(row)}>
                <Trash2 />
              </span>
            </span>
          </div>
        ))}
      </div>
    </div>
  );
}
