import { ArrowLeft, ArrowRight, CircleAlert, CloudOff, Plus, Sprout } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { messageOf } from "../api/http.ts";
import { listProjects, type ProjectsPage } from "../api/projects.ts";
import type { Project } from "../api/types.ts";
import { linkTo } from "../state/route.ts";
import { showDialog } from "../ui/dialog.tsx";
import { words } from "../ui/format.ts";
import { useTitle } from "../ui/hooks.ts";
import { Ago, Notice, StateBadge } from "../ui/parts.tsx";
import { Screenshot } from "../ui/screenshot.tsx";
import { TopBar } from "../ui/top-bar.tsx";
import { NewProject } from "./new-project.tsx";

const PAGE_SIZE = 24;
const POLL_MS = 3000;

/** The API pages forwards only, so this remembers which page led to which. */
const pageBefore = new Map<string, string>();

export function ProjectList({ after }: { after: string }) {
  useTitle("Projects");
  const { page, error } = usePage(after);
  const previous = pageBefore.get(after);
  return (
    <>
      <TopBar />
      <main class="home">
        <header>
          <h1>Projects</h1>
          <button class="primary" onClick={() => showDialog(<NewProject />)}>
            <Plus /> New project
          </button>
        </header>
        {page && error && (
          <p class="form-error" role="alert">
            {error} This list may be out of date.
          </p>
        )}
        {!page && !error && <Notice icon="waiting" title="Loading projects" />}
        {!page && error && (
          <Notice icon={CloudOff} title="The projects did not load">
            <p>{error} The console keeps trying.</p>
          </Notice>
        )}
        {page?.projects.length === 0 && (
          <Notice icon={Sprout} title={after ? "No more projects" : "No projects yet"}>
            <p>Make one here, or build a folder from a terminal:</p>
            <code>bin/pawl build examples/todo</code>
          </Notice>
        )}
        <ul class="cards">
          {page?.projects.map((project) => (
            <Card key={project.id} project={project} />
          ))}
        </ul>
        <nav aria-label="Pages">
          {after && (
            <a class="as-button" href={linkTo(previous ? { after: previous } : {})}>
              <ArrowLeft /> {previous === undefined ? "First page" : "Previous"}
            </a>
          )}
          {page?.next && (
            <a class="as-button" href={linkTo({ after: page.next })}>
              Next <ArrowRight />
            </a>
          )}
        </nav>
      </main>
    </>
  );
}

function usePage(after: string) {
  const [state, setState] = useState<{ page?: ProjectsPage; error?: string }>({});
  useEffect(() => {
    let loading = false;
    async function load() {
      loading = true;
      try {
        const page = await listProjects(after, PAGE_SIZE);
        if (page.next) pageBefore.set(page.next, after);
        setState({ page });
      } catch (error) {
        setState(({ page }) => ({ page, error: messageOf(error) }));
      }
      loading = false;
    }
    void load();
    const timer = setInterval(() => void (document.hidden || loading || load()), POLL_MS);
    return () => clearInterval(timer);
  }, [after]);
  return state;
}

function Card({ project }: { project: Project }) {
  const { id, liveVersion, headVersion, lastError } = project;
  const nothingLive = headVersion === 0 ? "No files yet" : "Nothing live yet";
  return (
    <li>
      <a class="card" href={linkTo({ project: id })}>
        <div class="card-picture">
          <span class="logo" />
          <Screenshot key={liveVersion} project={project} />
          {lastError && (
            <span class="card-error">
              <CircleAlert /> {words(lastError.code)}
            </span>
          )}
        </div>
        <h2 title={id}>{id}</h2>
        <StateBadge project={project} />
        <p>
          {liveVersion === null ? nothingLive : `Version ${liveVersion} is live`} · <Ago time={project.activeAt} />
        </p>
      </a>
    </li>
  );
}
