import { ArrowDownToLine } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Feed } from "../state/feed.ts";
import { withoutColours } from "../ui/format.ts";
import { IconButton } from "../ui/parts.tsx";

/** The end of the project's log. It follows new lines unless the user has scrolled up. */
export function Log({ feed }: { feed: Feed }) {
  const [filter, setFilter] = useState("");
  const [following, setFollowing] = useState(true);
  const element = useRef<HTMLDivElement>(null);
  const lines = feed.log.value.filter(({ line }) => line.toLowerCase().includes(filter.toLowerCase()));
  useLayoutEffect(() => {
    const log = element.current;
    if (!log || !following) return;
    // An observer fires at once, and again when a hidden pane is shown.
    const observer = new ResizeObserver(() => log.scrollTo(0, log.scrollHeight));
    observer.observe(log);
    return () => observer.disconnect();
  });
  return (
    <section class="log" aria-label="Log" data-pane tabIndex={-1}>
      <header class="pane-head">
        <h2>Log</h2>
        <span class="spacer" />
        {!following && <IconButton icon={ArrowDownToLine} label="Follow the log" onClick={() => setFollowing(true)} />}
        <input
          type="search"
          placeholder="Filter"
          aria-label="Filter the log"
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
      </header>
      <div
        ref={element}
        class="scrolls"
        role="log"
        aria-live="off"
        tabIndex={0}
        onScroll={({ currentTarget: log }) => setFollowing(log.scrollHeight - log.scrollTop - log.clientHeight < 8)}
      >
        {lines.map(({ id, version, source, line }) => (
          <div key={id} class={`log-line from-${source}`}>
            <span>{version ? `v${version} ${source}` : source}</span>
            <samp>{withoutColours(line)}</samp>
          </div>
        ))}
        {lines.length === 0 && (
          <p class="pane-note">{filter ? "No line matches." : "What the install and the server print appears here."}</p>
        )}
      </div>
    </section>
  );
}
