// Loaded on demand, since it brings Monaco.
import { effect, untracked } from "@preact/signals";
import type { View } from "../project/view.ts";
import type { OpenFile } from "../state/open-file.ts";
import { Document } from "./document.ts";
import { editor as monaco, KeyCode, themeName } from "./monaco.ts";

const STILL_TYPING_MS = 10_000;
const NOTHING_TO_ESCAPE = "!findWidgetVisible && !editorHasSelection && !editorHasMultipleSelections";

/** Shows the active file in the element, until the returned function is called. */
export function mountEditor(host: HTMLElement, view: View): () => void {
  const { files, feed } = view;
  const editor = monaco.create(host, {
    model: null,
    theme: themeName(),
    ariaLabel: "Editor. Press Escape to leave it.",
    automaticLayout: true,
    fontFamily: getComputedStyle(host).getPropertyValue("--mono"),
    fontSize: 13,
    lineHeight: 21,
    lineNumbersMinChars: 4,
    padding: { top: 12, bottom: 12 },
    minimap: { enabled: false },
    wordWrap: "on",
    wrappingIndent: "indent",
    scrollbar: { verticalScrollbarSize: 10, horizontalScrollbarSize: 10 },
    scrollBeyondLastLine: false,
    overviewRulerBorder: false,
    hideCursorInOverviewRuler: true,
    fixedOverflowWidgets: true,
    tabSize: 2,
  });
  const leave = () => document.querySelector<HTMLElement>(".file-tabs [aria-selected=true]")?.focus();
  editor.addCommand(KeyCode.Escape, leave, NOTHING_TO_ESCAPE);

  const documents = new Map<OpenFile, Document>();
  let shown: Document | undefined;

  function show(next: Document | undefined) {
    if (next === shown) return;
    if (shown) shown.viewState = editor.saveViewState();
    shown = next;
    editor.setModel(next?.model ?? null);
    editor.restoreViewState(next?.viewState ?? null);
  }

  function takeFocus(line: number | undefined) {
    editor.layout();
    if (line) {
      editor.setPosition({ lineNumber: line, column: 1 });
      editor.revealLineInCenterIfOutsideViewport(line);
    }
    editor.focus();
  }

  const stopShowing = effect(() => {
    const texts = files.tabs.value.filter((file) => file.kind.value === "text");
    const active = texts.find((file) => file === files.active.value);
    const [broken, cursor] = [feed.broken.value, view.cursor.value];
    untracked(() => {
      if (active && !documents.has(active)) documents.set(active, new Document(editor, files, active));
      show(active && documents.get(active));
      for (const [file, document] of documents) {
        document.mark(broken?.error.file === file.path ? broken : undefined);
        if (texts.includes(file)) continue;
        document.dispose();
        documents.delete(file);
      }
      if (cursor && cursor.path === active?.path) {
        view.cursor.value = undefined;
        // By then the pane is showing, and a dialog has closed.
        setTimeout(() => takeFocus(cursor.line));
      }
    });
  });

  const stopGuarding = guardTyping(editor);
  return () => {
    stopShowing();
    stopGuarding();
    editor.dispose();
    documents.forEach((document) => document.dispose());
  };
}

/**
 * A build's verdict must not disturb typing. An error's panel may cover the cursor, and a preview that reloads may
 * focus one of its own fields.
 */
function guardTyping(editor: monaco.ICodeEditor): () => void {
  let typedAt = -Infinity;
  editor.onKeyDown(() => (typedAt = performance.now()));
  const isTyping = () => performance.now() - typedAt < STILL_TYPING_MS;
  editor.onDidLayoutChange(() => {
    const cursor = editor.getPosition();
    if (cursor && isTyping()) editor.revealPosition(cursor);
  });
  function onMove({ target }: Event) {
    if (!editor.getContainerDomNode().contains(target as Node)) typedAt = -Infinity;
  }
  function onBlur() {
    setTimeout(() => {
      if (isTyping() && document.activeElement?.matches("iframe:not(:hover)")) editor.focus();
    });
  }
  const listening = new AbortController();
  addEventListener("focusin", onMove, listening);
  addEventListener("blur", onBlur, listening);
  return () => listening.abort();
}
