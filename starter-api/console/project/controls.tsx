import { Keyboard, Pause, Play, RotateCw, Square, Trash2 } from "lucide-preact";
import type { Project } from "../api/types.ts";
import type { Feed } from "../state/feed.ts";
import { Dialog, FormDialog, showDialog } from "../ui/dialog.tsx";
import { MODIFIER } from "../ui/format.ts";
import { IconButton, StateBadge } from "../ui/parts.tsx";
import { toast } from "../ui/toast.tsx";
import type { View } from "./view.ts";

const PENDING = { resume: "wake", restart: "restart", pause: "pause", stop: "stop" } as const;

export function wish(feed: Feed, what: keyof typeof PENDING) {
  // No event says that a wish is pending.
  if (feed.project.value) feed.project.value = { ...feed.project.value, pending: PENDING[what] };
  void feed.api
    .wish(what)
    .catch(toast)
    .finally(() => feed.refresh());
}

export function Controls({ view: { feed }, project }: { view: View; project: Project }) {
  const { id, state, liveVersion } = project;
  const asleep = state === "paused" || state === "stopped";
  return (
    <>
      <span class="slash wide-only" aria-hidden="true" />
      <h1 title={id}>{id}</h1>
      <StateBadge project={project} />
      <span class="spacer" />
      <div class="joined">
        <button disabled={asleep && liveVersion === null} onClick={() => wish(feed, asleep ? "resume" : "pause")}>
          {asleep ? <Play /> : <Pause />} <span class="label">{asleep ? "Start" : "Pause"}</span>
        </button>
        <button disabled={state !== "running"} onClick={() => wish(feed, "restart")}>
          <RotateCw /> <span class="label">Restart</span>
        </button>
        <button disabled={state === "stopped"} onClick={() => wish(feed, "stop")}>
          <Square /> <span class="label">Stop</span>
        </button>
      </div>
      <IconButton icon={Trash2} label="Delete the project" onClick={() => showDialog(<Delete feed={feed} id={id} />)} />
      <span class="divider wide-only" />
      <span class="wide-only">
        <IconButton icon={Keyboard} label="Keyboard shortcuts" onClick={() => showDialog(<Shortcuts />)} />
      </span>
    </>
  );
}

function Delete({ feed, id }: { feed: Feed; id: string }) {
  async function action(field: (name: string) => string) {
    if (field("name").trim() !== id) throw new Error(`Type ${id} to delete it.`);
    await feed.api.delete();
    location.hash = "";
  }
  return (
    <FormDialog title={`Delete ${id}?`} verb="Delete" danger action={action}>
      <p>This removes every version, the sandboxes and the preview URL. It cannot be undone.</p>
      <label>
        The project's name
        <input name="name" required autocomplete="off" spellcheck={false} />
      </label>
    </FormDialog>
  );
}

const SHORTCUTS = [
  ["Go to a file", `${MODIFIER} P`],
  ["Save at once", `${MODIFIER} S`],
  ["Find in the file", `${MODIFIER} F`],
  ["Leave the editor", "Esc"],
  ["Next pane", "F6"],
  ["Previous pane", "Shift F6"],
  ["Rename, in the tree", "F2"],
  ["Delete a file, or close a tab", "Delete"],
] as const;

function Shortcuts() {
  return (
    <Dialog label="Keyboard shortcuts">
      <form method="dialog">
        <h2>Keyboard shortcuts</h2>
        <dl class="shortcuts">
          {SHORTCUTS.map(([action, keys]) => (
            <div key={action}>
              <dt>{action}</dt>
              <dd>
                {keys.split(" ").map((key) => (
                  <kbd key={key}>{key}</kbd>
                ))}
              </dd>
            </div>
          ))}
        </dl>
        <footer>
          <button>Close</button>
        </footer>
      </form>
    </Dialog>
  );
}
