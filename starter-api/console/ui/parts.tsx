// The small pieces that pages are made of.
import { LoaderCircle, type LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { Build, Project } from "../api/types.ts";
import { words } from "./format.ts";
import { useNow } from "./hooks.ts";
import { roving } from "./keys.ts";

export const Spinner = () => <LoaderCircle class="spin" />;

export function IconButton(props: { icon: LucideIcon; label: string; onClick: () => void; disabled?: boolean }) {
  const { icon: Icon, label, ...rest } = props;
  return (
    <button type="button" class="icon" title={label} aria-label={label} {...rest}>
      <Icon />
    </button>
  );
}

/** What fills a pane that is empty, waiting or broken. */
export function Notice(props: { icon: LucideIcon | "waiting"; title: string; children?: ComponentChildren }) {
  const { icon: Icon, title, children } = props;
  return (
    <div class={Icon === "waiting" ? "notice waiting" : "notice"} role="status">
      <span class="notice-icon">{Icon === "waiting" ? <Spinner /> : <Icon />}</span>
      <h2>{title}</h2>
      {children}
    </div>
  );
}

const PENDING = { wake: "Starting", restart: "Restarting", pause: "Pausing", stop: "Stopping" };

export function StateBadge({ project: { state, pending } }: { project: Project }) {
  return <span class={`badge ${pending ? "starting" : state}`}>{pending ? PENDING[pending] : words(state)}</span>;
}

export function BuildBadge({ build: { status } }: { build: Build }) {
  const building = status === "running";
  return <span class={`badge ${building ? "building" : status}`}>{building ? "Building" : words(status)}</span>;
}

export function Ago({ time }: { time: string }) {
  const minutes = Math.floor((useNow(30_000) - Date.parse(time)) / 60_000);
  let text = new Date(time).toLocaleDateString(undefined, { dateStyle: "medium" });
  if (minutes < 1) text = "just now";
  else if (minutes < 60) text = `${minutes} min ago`;
  else if (minutes < 24 * 60) text = `${Math.floor(minutes / 60)} h ago`;
  return (
    <time dateTime={time} title={new Date(time).toLocaleString()}>
      {text}
    </time>
  );
}

export function Tabs<T extends string>(props: { label: string; all: T[]; chosen: T; choose: (tab: T) => void }) {
  return (
    <div class="segments" role="tablist" aria-label={props.label} onKeyDown={roving("row")}>
      {props.all.map((tab) => (
        <button
          key={tab}
          role="tab"
          aria-selected={tab === props.chosen}
          tabIndex={tab === props.chosen ? 0 : -1}
          onClick={() => props.choose(tab)}
        >
          {tab}
        </button>
      ))}
    </div>
  );
}
