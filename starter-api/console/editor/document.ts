import type { Fault } from "../api/types.ts";
import type { Files } from "../state/files.ts";
import { inStyleOf, lineEdits, plain } from "../state/lines.ts";
import type { OpenFile } from "../state/open-file.ts";
import { withoutColours } from "../ui/format.ts";
import { editor, MarkerSeverity, Range, Uri } from "./monaco.ts";

const ERROR_LINE: editor.IModelDecorationOptions = {
  isWholeLine: true,
  className: "error-line",
  lineNumberClassName: "error-line-number",
  stickiness: editor.TrackedRangeStickiness.NeverGrowsWhenTypingAtEdges,
};

let made = 0;

/** Keeps a Monaco model, with its undo history, and an open file the same. */
export class Document {
  readonly model: editor.ITextModel;
  viewState: editor.ICodeEditorViewState | null = null;

  readonly #unsubscribe: () => void;
  #broken: { version: number; error: Fault } | undefined;
  #decorations: string[] = [];

  constructor(view: editor.ICodeEditor, files: Files, file: OpenFile) {
    let text = file.text.peek();
    let receiving = false;
    // The name tells Monaco the language, and the number keeps the address unique.
    const model = (this.model = editor.createModel(plain(text), undefined, Uri.file(`/${++made}/${file.path}`)));
    model.setEOL(editor.EndOfLineSequence.LF);
    model.updateOptions({ bracketColorizationOptions: { enabled: false, independentColorPoolPerBracketType: false } });

    model.onDidChangeContent(() => {
      if (!receiving) files.type(file, (text = inStyleOf(text, model.getValue())));
    });
    this.#unsubscribe = file.text.subscribe((next) => {
      if (next === text) return;
      // Line by line, so that the cursor keeps its place.
      const edits = lineEdits(model.getValue(), plain((text = next))).map((edit) => ({
        range: new Range(edit.start + 1, 1, edit.start + edit.count + 1, 1),
        text: edit.text,
      }));
      receiving = true;
      model.applyEdits(edits);
      this.#forgetUndoHistory(view);
      receiving = false;
    });
  }

  /** Or an undo would take back somebody else's change, and save that. Only setValue clears the history. */
  #forgetUndoHistory(view: editor.ICodeEditor) {
    const { model } = this;
    const state = view.getModel() === model ? view.saveViewState() : null;
    model.setValue(model.getValue());
    model.setEOL(editor.EndOfLineSequence.LF);
    if (state) view.restoreViewState(state);
    this.#drawMark();
  }

  /** Marks a build's error once. The mark then moves with the text. */
  mark(broken: { version: number; error: Fault } | undefined) {
    if (broken?.version === this.#broken?.version) return;
    this.#broken = broken;
    this.#drawMark();
  }

  #drawMark() {
    const [model, broken] = [this.model, this.#broken];
    const faults = broken?.error.line ? [{ line: broken.error.line, message: broken.error.message }] : [];
    const marks = faults.map(({ line, message }) => {
      const at = Math.min(line, model.getLineCount());
      const range = new Range(at, model.getLineFirstNonWhitespaceColumn(at) || 1, at, model.getLineMaxColumn(at));
      return { range, message: withoutColours(message) };
    });
    editor.setModelMarkers(
      model,
      "pawl",
      marks.map(({ range, message }) => ({ ...range, message, severity: MarkerSeverity.Error })),
    );
    this.#decorations = model.deltaDecorations(
      this.#decorations,
      marks.map(({ range }) => ({ range: range.collapseToStart(), options: ERROR_LINE })),
    );
  }

  dispose() {
    this.#unsubscribe();
    this.model.dispose();
  }
}
