import { ChevronRight, CircleAlert } from "lucide-preact";
import type { Build, Fault } from "../api/types.ts";
import { withoutColours, words } from "../ui/format.ts";
import { toast } from "../ui/toast.tsx";
import type { View } from "./view.ts";

/** Why a build broke, and the way to the line. */
export function Problem({ view, build, error }: { view: View; build: Build; error: Fault }) {
  const { code, blame, message, logTail } = error;
  const outcome = build.liveVersion === null ? "did not go live" : `was rolled back to v${build.liveVersion}`;
  return (
    <section class="problem" aria-label="Error">
      <header>
        <CircleAlert />
        <h3>{words(code)}</h3>
        <Place view={view} error={error} />
        <span class="spacer" />
        <span class="hint">
          v{build.version} {outcome}
        </span>
      </header>
      <pre role="alert">{withoutColours(message)}</pre>
      {build.errors.slice(1).map((other, index) => (
        <p key={index}>
          <Place view={view} error={other} /> {withoutColours(other.message)}
        </p>
      ))}
      {blame === "platform" && (
        <p>
          Your files are not at fault.{" "}
          <button onClick={() => void view.feed.api.change({ message: "Build again" }).catch(toast)}>
            Build again
          </button>
        </p>
      )}
      {logTail && (
        <details>
          <summary>
            <ChevronRight class="chevron" /> The end of its log
          </summary>
          <pre>{withoutColours(logTail)}</pre>
        </details>
      )}
    </section>
  );
}

function Place({ view, error: { file, line } }: { view: View; error: Fault }) {
  return (
    file && (
      <button class="link" disabled={!view.files.entries.value?.has(file)} onClick={() => view.edit(file, line)}>
        {line ? `${file}:${line}` : file}
      </button>
    )
  );
}
