import { words } from "../ui/format.ts";
import { roving } from "../ui/keys.ts";
import { Ago } from "../ui/parts.tsx";
import { toast } from "../ui/toast.tsx";
import type { View } from "./view.ts";

export function History({ view }: { view: View }) {
  const builds = view.feed.builds.value;
  const live = view.feed.project.value?.liveVersion;
  const chosen = view.version.value;
  if (builds.length === 0) return <p class="pane-note">No versions yet.</p>;

  function choose(version: number) {
    view.version.value = version;
    view.pane.value = "Code";
  }

  return (
    <div class="history">
      <div role="listbox" aria-label="Versions" onKeyDown={roving("column")}>
        {builds.map(({ version, status, message, createdAt }, index) => (
          <button
            key={version}
            role="option"
            aria-selected={version === chosen}
            tabIndex={(chosen === undefined ? index === 0 : version === chosen) ? 0 : -1}
            onClick={() => choose(version)}
          >
            <span class={`dot ${status === "running" ? "building" : status}`} />
            <bdi title={message ?? undefined}>{message ?? `Version ${version}`}</bdi>
            {version === live && <span class="live">Live</span>}
            <span class="hint">
              v{version} · {words(status)} · <Ago time={createdAt} />
            </span>
          </button>
        ))}
      </div>
      {builds.at(-1)?.version !== 1 && (
        <button onClick={() => void view.feed.loadOlder().catch(toast)}>Show older</button>
      )}
    </div>
  );
}
