import { ArchiveRestore, CircleAlert, Equal, X } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Project } from "../api/types.ts";
import { FormDialog, showDialog } from "../ui/dialog.tsx";
import { useLoaded } from "../ui/hooks.ts";
import { BuildBadge, IconButton, Notice, Tabs } from "../ui/parts.tsx";
import { Diff } from "./diff.tsx";
import { Problem } from "./problem.tsx";
import type { View } from "./view.ts";

/** One version from the history: what it changed, and what a restore of it would change. */
export function VersionPane({ view, version, project }: { view: View; version: number; project: Project }) {
  const [mode, setMode] = useState<"Its changes" | "If restored">("Its changes");
  const from = mode === "If restored" ? project.headVersion : undefined;
  const { value: files, error } = useLoaded(() => view.feed.api.diff(from, version), [from, version]);
  const build = view.feed.builds.value.find((other) => other.version === version);
  return (
    <section class="version" aria-label={`Version ${version}`}>
      <header class="pane-head">
        <h2>Version {version}</h2>
        {build && <BuildBadge build={build} />}
        <span class="spacer" />
        <Tabs label="Comparison" all={["Its changes", "If restored"]} chosen={mode} choose={setMode} />
        <button
          class="primary"
          disabled={version === project.headVersion}
          onClick={() => showDialog(<Restore view={view} version={version} />)}
        >
          <ArchiveRestore /> Restore
        </button>
        <IconButton icon={X} label="Back to the editor" onClick={() => view.backToEditor()} />
      </header>
      {!files && !error && <Notice icon="waiting" title="Comparing" />}
      {error && (
        <Notice icon={CircleAlert} title="The changes did not load">
          <p>{error}</p>
        </Notice>
      )}
      {files?.length === 0 && <Notice icon={Equal} title="No file differs" />}
      {files && files.length > 0 && <Diff files={files} />}
      {build?.error && <Problem view={view} build={build} error={build.error} />}
    </section>
  );
}

function Restore({ view, version }: { view: View; version: number }) {
  async function restore() {
    await view.files.restore(version);
    view.backToEditor();
  }
  return (
    <FormDialog title={`Restore version ${version}?`} verb="Restore" action={restore}>
      <p>
        This makes a new version with its files and settings, and builds it. The later versions stay in the history.
      </p>
    </FormDialog>
  );
}
