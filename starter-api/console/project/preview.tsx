import { AppWindow, CircleAlert, ExternalLink, Link, Moon, Play, RotateCw } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { isUnderWay, type Project } from "../api/types.ts";
import type { Feed } from "../state/feed.ts";
import { IconButton, Notice } from "../ui/parts.tsx";
import { Screenshot } from "../ui/screenshot.tsx";
import { toast } from "../ui/toast.tsx";
import { wish } from "./controls.tsx";
import type { View } from "./view.ts";

// The app is untrusted: it may do what a page does, but not navigate the console away.
const SANDBOX = "allow-scripts allow-same-origin allow-forms allow-modals allow-popups allow-downloads";
const HOT_SERVERS = /"(vite|next|astro|nuxt)"\s*:/;

export function Preview({ view: { feed }, project }: { view: View; project: Project }) {
  const { previewUrl, liveVersion, state, pending } = project;
  const [loads, setLoads] = useState(0);
  const reload = () => setLoads((before) => before + 1);
  // Loading the frame is a visit, which would wake a sleeping project.
  const awake = liveVersion !== null && state === "running" && pending !== "pause" && pending !== "stop";
  useReloadOnNewVersion(feed, awake ? liveVersion : null, reload);

  const copy = async () => {
    await navigator.clipboard.writeText(previewUrl);
    toast("The preview's URL is copied.");
  };
  return (
    <section class="preview" aria-label="Preview" data-pane tabIndex={-1}>
      <header class="pane-head">
        <IconButton icon={RotateCw} label="Reload the preview" disabled={!awake} onClick={reload} />
        <span class="address" title={previewUrl}>
          {liveVersion !== null && <span class="live">Live v{liveVersion}</span>}
          <span>{new URL(previewUrl).host}</span>
        </span>
        {isSecureContext && <IconButton icon={Link} label="Copy the URL" onClick={() => void copy().catch(toast)} />}
        <a class="as-button icon" href={previewUrl} target="_blank" rel="noreferrer" title="Open in a new tab">
          <ExternalLink />
        </a>
      </header>
      <div class="stage" data-building={feed.builds.value.some(isUnderWay)}>
        {awake ? (
          <iframe key={loads} src={previewUrl} title="Preview" sandbox={SANDBOX} />
        ) : (
          <>
            <Screenshot key={liveVersion} project={project} />
            <StandIn feed={feed} project={project} />
          </>
        )}
      </div>
    </section>
  );
}

/** Some dev servers update an open page themselves, and keep its state. Any other page is loaded again. */
function useReloadOnNewVersion(feed: Feed, version: number | null, reload: () => void) {
  const shown = useRef(version);
  useEffect(() => {
    const before = shown.current;
    shown.current = version;
    if (before === null || version === null || before === version) return;
    const restarted = feed.builds.value.some(
      (build) => build.version > before && build.steps.some((step) => step.name === "start"),
    );
    const updatesItself = async () =>
      !restarted && HOT_SERVERS.test(await (await feed.api.file("package.json", version)).text());
    void updatesItself()
      .catch(() => false)
      .then((hot) => hot || reload());
  }, [version]);
}

function StandIn({ feed, project }: { feed: Feed; project: Project }) {
  const { state, pending, liveVersion, headVersion, lastError } = project;
  if (pending === "pause" || pending === "stop") {
    return <Notice icon="waiting" title={pending === "pause" ? "Pausing" : "Stopping"} />;
  }
  if (state === "starting" || pending || feed.builds.value.some(isUnderWay)) {
    return (
      <Notice icon="waiting" title={liveVersion === null ? "Building the first preview" : "Starting the preview"}>
        <p>It opens here once it works.</p>
      </Notice>
    );
  }
  if (liveVersion === null) {
    return (
      <Notice icon={lastError ? CircleAlert : AppWindow} title="Nothing is live yet">
        <p>{headVersion === 0 ? "Add a file, and the preview opens here." : "No version has passed its check."}</p>
      </Notice>
    );
  }
  return (
    <Notice icon={Moon} title={`The project is ${state}`}>
      <p>
        {feed.broken.value || !lastError
          ? "It sleeps until you start it, edit a file or visit its URL."
          : lastError.message}
      </p>
      <button class="primary" onClick={() => wish(feed, "resume")}>
        <Play /> Start the preview
      </button>
    </Notice>
  );
}
