import { useSignalEffect } from "@preact/signals";
import { SearchX } from "lucide-preact";
import { useEffect, useMemo } from "preact/hooks";
import type { Project } from "../api/types.ts";
import { EditorPane } from "../editor/pane.tsx";
import { Feed } from "../state/feed.ts";
import { filesOf } from "../state/sessions.ts";
import { showDialog } from "../ui/dialog.tsx";
import { useTitle } from "../ui/hooks.ts";
import { focusNextPane } from "../ui/keys.ts";
import { Notice, Tabs } from "../ui/parts.tsx";
import { Splitter } from "../ui/splitter.tsx";
import { TopBar } from "../ui/top-bar.tsx";
import { Controls } from "./controls.tsx";
import { History } from "./history.tsx";
import { Log } from "./log.tsx";
import { Preview } from "./preview.tsx";
import { QuickOpen } from "./quick-open.tsx";
import { Timeline } from "./timeline.tsx";
import { FileActions, Tree } from "./tree.tsx";
import { VersionPane } from "./version.tsx";
import { View } from "./view.ts";

const FIRST_FILES = [
  /^src\/App\.\w+$/,
  /^(src\/)?app\/page\.\w+$/,
  /^index\.html$/,
  /^(src\/)?(index|main|server)\.\w+$/,
];

export function ProjectPage({ name }: { name: string }) {
  useTitle(name);
  const feed = useMemo(() => new Feed(name), [name]);
  useEffect(() => feed.follow(), [feed]);
  if (feed.project.value) return <Workbench feed={feed} project={feed.project.value} />;
  return (
    <>
      <TopBar />
      <main class="home">
        {feed.refusal.value ? (
          <Notice icon={SearchX} title="This project cannot be opened">
            <p>{feed.refusal.value}</p>
            <a class="as-button" href="#">
              All projects
            </a>
          </Notice>
        ) : (
          <Notice icon="waiting" title={feed.connected.value ? `Opening ${name}` : "Waiting for Pawl to answer"} />
        )}
      </main>
    </>
  );
}

function Workbench({ feed, project }: { feed: Feed; project: Project }) {
  const view = useMemo(() => new View(feed, filesOf(project)), [feed]);
  useEffect(() => view.files.headIs(project.headVersion), [project.headVersion]);
  useFirstFile(view);
  useShortcuts(view);
  const outage = feed.refusal.value ?? (!feed.connected.value && "The connection to Pawl is lost. Reconnecting…");
  const version = view.version.value;
  return (
    <>
      <TopBar>
        <Controls view={view} project={project} />
      </TopBar>
      {outage && (
        <p class="banner" role="alert">
          {outage}
        </p>
      )}
      <main class="workbench" data-showing={view.pane.value}>
        <Side view={view} />
        <div class="code" data-pane tabIndex={-1}>
          <EditorPane view={view} hidden={version !== undefined} />
          {version !== undefined && <VersionPane view={view} version={version} project={project} />}
        </div>
        <Splitter name="preview" label="Width of the preview" edge="left" initial={38} />
        <Preview view={view} project={project} />
        <Splitter name="dock" label="Height of the build and the log" edge="top" initial={25} />
        <Timeline view={view} />
        <Log feed={feed} />
      </main>
      <nav class="pane-switch">
        <Tabs
          label="Pane"
          all={["Files", "Code", "Preview", "Build"]}
          chosen={view.pane.value}
          choose={(pane) => (view.pane.value = pane)}
        />
      </nav>
    </>
  );
}

function Side({ view }: { view: View }) {
  const side = view.side.value;
  function choose(tab: typeof side) {
    view.side.value = tab;
    if (tab === "Files") view.version.value = undefined;
  }
  return (
    <aside class="side" data-pane tabIndex={-1}>
      <header class="pane-head">
        <Tabs label="Sidebar" all={["Files", "History"]} chosen={side} choose={choose} />
        {side === "Files" && <FileActions view={view} />}
      </header>
      <Tree view={view} hidden={side !== "Files"} />
      {side === "History" && <History view={view} />}
    </aside>
  );
}

/** Opens the file that people most often want, once. */
function useFirstFile({ files, feed }: View) {
  const done = useMemo(() => ({ yet: false }), []);
  useSignalEffect(() => {
    const paths = done.yet ? [] : [...(files.entries.value?.keys() ?? [])];
    if (paths.length === 0) return;
    done.yet = true;
    const broken = paths.find((path) => path === feed.broken.peek()?.error.file);
    const first = broken ?? FIRST_FILES.map((pattern) => paths.find((path) => pattern.test(path))).find(Boolean);
    if (first && files.tabs.peek().length === 0) files.open(first);
  });
}

function useShortcuts(view: View) {
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      const command = (event.ctrlKey || event.metaKey) && !event.shiftKey && !event.altKey;
      if (command && event.key === "p") showDialog(<QuickOpen view={view} />);
      else if (command && event.key === "s") void view.files.saveNow();
      else if (event.key === "F6") focusNextPane(event.shiftKey ? -1 : 1);
      else return;
      event.preventDefault();
    }
    addEventListener("keydown", onKeyDown, true);
    return () => removeEventListener("keydown", onKeyDown, true);
  }, [view]);
}
