import type { View } from "../project/view.ts";
import type { Content, OpenFile, Side } from "../state/open-file.ts";

const MOST_SHOWN_CHARACTERS = 20_000;

function decide(view: View, file: OpenFile, decision: () => void) {
  view.files.decide(file, decision);
  view.backToEditor();
}

/** Says why a file's text is not saved, and offers the ways on. */
export function Decision({ view, file }: { view: View; file: OpenFile }) {
  const obstacle = file.obstacle.value;
  if (!obstacle) {
    const trouble = file.unsaved.value && view.files.trouble.value;
    return trouble ? (
      <div class="decision">
        <p role="alert">
          <b>{trouble}</b> Your text is not saved, and stays in this browser.
        </p>
      </div>
    ) : null;
  }
  if (obstacle.kind === "conflict") return <Conflict view={view} file={file} {...obstacle} />;
  return (
    <div class="decision">
      <p role="alert">
        {obstacle.kind === "refused" ? (
          <>
            <b>Pawl did not take this text.</b> {obstacle.message}
          </>
        ) : (
          <>
            <b>This text was never saved.</b> The browser kept it from your last visit.
          </>
        )}
      </p>
      <button onClick={() => decide(view, file, () => file.discard())}>Discard</button>
      <button class="primary" onClick={() => decide(view, file, () => file.type(file.text.value))}>
        Save
      </button>
    </div>
  );
}

function Conflict({ view, file, version, theirs }: { view: View; file: OpenFile; version: number; theirs: Content }) {
  const keep = (side: Side) => () => decide(view, file, () => file.resolve(side));
  const what = { text: "changed the same lines", missing: "deleted this file", binary: "", huge: "" }[theirs.kind];
  const excerpt = (text: string) => text.slice(0, MOST_SHOWN_CHARACTERS) || "(nothing)";
  return (
    <div class="decision">
      <p role="alert">
        <b>Someone else {what || "replaced this file"}.</b> Your text is still in the editor.
      </p>
      <button onClick={keep("theirs")}>{theirs.kind === "text" ? "Keep theirs" : "Discard mine"}</button>
      {theirs.kind === "text" && <button onClick={keep("both")}>Keep both</button>}
      <button class="primary" onClick={keep("mine")}>
        Keep mine
      </button>
      {theirs.kind === "text" && (
        <div class="clashes" tabIndex={0}>
          <h3>Yours</h3>
          <h3>Theirs, in v{version}</h3>
          {file.clashes().map((clash) => (
            <>
              <pre>{excerpt(clash.mine)}</pre>
              <pre>{excerpt(clash.theirs)}</pre>
            </>
          ))}
        </div>
      )}
    </div>
  );
}
