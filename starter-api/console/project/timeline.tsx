import { ArrowUpRight, Check, Hourglass, TriangleAlert, X } from "lucide-preact";
import { type Build, isUnderWay, type Step } from "../api/types.ts";
import { count, duration, words } from "../ui/format.ts";
import { useNow } from "../ui/hooks.ts";
import { BuildBadge, Spinner } from "../ui/parts.tsx";
import { toast } from "../ui/toast.tsx";
import type { View } from "./view.ts";

const TICK_MS = 200;
const NAMES: Record<string, string> = { start: "Start server", preview: "Check page", rollback: "Roll back" };
const ICONS = { running: Spinner, waiting: Hourglass, done: Check, failed: X };

/** The steps of the chosen version's build, or else of the one that runs or ran last. */
export function Timeline({ view }: { view: View }) {
  const builds = view.feed.builds.value;
  const build =
    builds.find(({ version }) => version === view.version.value) ??
    builds.find(({ status }) => status === "running") ??
    builds[0];
  return (
    <section class="timeline" aria-label="Build" data-pane tabIndex={-1}>
      <header class="pane-head">
        <h2>Build{build && ` v${build.version}`}</h2>
        {build && <BuildBadge build={build} />}
        {build?.startedAt && build.endedAt && (
          <span class="hint">{duration(Date.parse(build.endedAt) - Date.parse(build.startedAt))}</span>
        )}
        <span class="spacer" />
        {build && isUnderWay(build) && (
          <button class="quiet" onClick={() => void view.feed.api.cancel(build.version).catch(toast)}>
            Cancel
          </button>
        )}
        {build?.startedAt && build.workflowUrl && (
          <a class="as-button quiet" href={build.workflowUrl} target="_blank" rel="noreferrer">
            Temporal <ArrowUpRight />
          </a>
        )}
      </header>
      <div class="scrolls">
        {build?.status === "running" ? <LiveSteps build={build} /> : <Steps steps={build?.steps ?? []} openMs={0} />}
        {!build?.steps.length && <p class="pane-note">{whyNoSteps(build)}</p>}
        {build?.warnings.map(({ code, message }, index) => (
          <p key={index} class="warning">
            <TriangleAlert />
            <span>
              <b>{words(code)}.</b> {message}
            </span>
          </p>
        ))}
      </div>
    </section>
  );
}

function whyNoSteps(build: Build | undefined) {
  if (!build) return "The steps of each build appear here.";
  if (build.supersededBy) return `Version ${build.supersededBy} was built in its place.`;
  if (build.status === "stored") return "This version was stored without a build.";
  return isUnderWay(build) ? "Waiting to start…" : "No step ran.";
}

const totalMs = (steps: Step[]) => steps.reduce((sum, step) => sum + (step.durationMs ?? 0), 0);

function LiveSteps({ build: { steps, startedAt, createdAt } }: { build: Build }) {
  const elapsedMs = useNow(TICK_MS) - Date.parse(startedAt ?? createdAt);
  return <Steps steps={steps} openMs={Math.max(0, elapsedMs - totalMs(steps))} />;
}

/** `openMs` is how long the step that has not ended has taken so far. */
function Steps({ steps, openMs }: { steps: Step[]; openMs: number }) {
  const percent = (ms: number) => `${(100 * ms) / Math.max(1, totalMs(steps) + openMs)}%`;
  return (
    <ol class="steps">
      {steps.map(({ name, status, attempts, durationMs = openMs, reason }, index) => {
        const Icon = ICONS[status];
        return (
          <li key={name} class={`step-${status}`}>
            <span role="img" aria-label={status}>
              <Icon />
            </span>
            <span>
              {NAMES[name] ?? words(name)}
              {attempts > 1 && <span class="attempts">{count(attempts, "attempt")}</span>}
            </span>
            <span class="track">
              <span style={{ left: percent(totalMs(steps.slice(0, index))), width: percent(durationMs) }} />
            </span>
            <span class="hint">{duration(durationMs)}</span>
            {reason && <span class="hint reason">{reason}</span>}
          </li>
        );
      })}
    </ol>
  );
}
