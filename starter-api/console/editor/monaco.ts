// Monaco with only the features and languages that the console needs. None of them uses a web worker.
import "monaco-editor/features/bracketMatching/register";
import "monaco-editor/features/caretOperations/register";
import "monaco-editor/features/clipboard/register";
import "monaco-editor/features/codicon/register";
import "monaco-editor/features/comment/register";
import "monaco-editor/features/contextmenu/register";
import "monaco-editor/features/cursorUndo/register";
import "monaco-editor/features/find/register";
import "monaco-editor/features/folding/register";
import "monaco-editor/features/gotoLine/register";
import "monaco-editor/features/hover/register";
import "monaco-editor/features/lineSelection/register";
import "monaco-editor/features/linesOperations/register";
import "monaco-editor/features/multicursor/register";
import "monaco-editor/features/toggleTabFocusMode/register";
import "monaco-editor/features/wordOperations/register";
import "monaco-editor/languages/definitions/css/register";
import "monaco-editor/languages/definitions/dockerfile/register";
import "monaco-editor/languages/definitions/html/register";
import "monaco-editor/languages/definitions/ini/register";
import "monaco-editor/languages/definitions/javascript/register";
import "monaco-editor/languages/definitions/less/register";
import "monaco-editor/languages/definitions/markdown/register";
import "monaco-editor/languages/definitions/python/register";
import "monaco-editor/languages/definitions/scss/register";
import "monaco-editor/languages/definitions/shell/register";
import "monaco-editor/languages/definitions/sql/register";
import "monaco-editor/languages/definitions/typescript/register";
import "monaco-editor/languages/definitions/xml/register";
import "monaco-editor/languages/definitions/yaml/register";
import { editor, languages } from "monaco-editor/editor";

export { editor, KeyCode, MarkerSeverity, Range, Uri } from "monaco-editor/editor";

// Near enough, and with no language service to load.
languages.register({ id: "javascript", extensions: [".json", ".jsonc"] });
languages.register({ id: "html", extensions: [".vue", ".svelte", ".astro"] });
languages.register({ id: "ini", filenamePatterns: [".env*", ".npmrc", "*.toml"] });

const LIGHT = { ground: "#ffffff", line: "#f7f6f5", faint: "#a39d97", ink: "#292524", selection: "#fde3cc" };
const DARK = { ground: "#191715", line: "#211e1c", faint: "#6b645f", ink: "#e7e5e4", selection: "#4d3421" };

/** Each kind of token, with its colour on light and on dark. */
const TOKENS = [
  ["comment", "78716c", "8f8882"],
  ["keyword tag metatag metatag.html", "b4470a", "fb9d5c"],
  ["string string.html string.yaml attribute.value attribute.value.html", "1a7042", "94d3a2"],
  ["number regexp attribute.value.number attribute.value.unit attribute.value.hex", "7339c8", "c9aefc"],
  ["type attribute.name key", "1d5bbf", "8dbdfc"],
  ["delimiter delimiter.html", "6b645f", "a8a29e"],
] as const;

for (const [name, base, colours] of [
  ["light", "vs", LIGHT],
  ["dark", "vs-dark", DARK],
] as const) {
  editor.defineTheme(name, {
    base,
    inherit: true,
    rules: TOKENS.flatMap(([tokens, light, dark]) =>
      tokens.split(" ").map((token) => ({ token, foreground: name === "light" ? light : dark })),
    ),
    colors: {
      "editor.background": colours.ground,
      "editor.foreground": colours.ink,
      "editor.lineHighlightBackground": colours.line,
      "editor.selectionBackground": colours.selection,
      "editorLineNumber.foreground": colours.faint,
      "editorLineNumber.activeForeground": colours.ink,
      "editorIndentGuide.background1": `${colours.faint}30`,
      "editorIndentGuide.activeBackground1": `${colours.faint}70`,
      "scrollbarSlider.background": `${colours.faint}40`,
      "menu.border": `${colours.faint}70`,
      "widget.border": `${colours.faint}70`,
      "scrollbar.shadow": "#00000000",
    },
  });
}

const dark = matchMedia("(prefers-color-scheme: dark)");
export const themeName = () => (dark.matches ? "dark" : "light");
dark.addEventListener("change", () => editor.setTheme(themeName()));

// Monaco measures the font once, perhaps before it has arrived.
document.fonts.addEventListener("loadingdone", () => editor.remeasureFonts());
