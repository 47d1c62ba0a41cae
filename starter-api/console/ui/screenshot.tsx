import { useEffect, useState } from "preact/hooks";
import { projectApi } from "../api/projects.ts";
import type { Project } from "../api/types.ts";
import { useBlobUrl, useLoaded } from "./hooks.ts";

const TRIES = 4;
const RETRY_MS = 1500;

/** What the check saw of the live version. It comes from the store, shortly after the verdict, and an API has none. */
export function Screenshot({ project: { id, liveVersion } }: { project: Project }) {
  const [tries, setTries] = useState(1);
  const { value, error } = useLoaded(
    async () => (liveVersion === null ? undefined : projectApi(id).screenshot(liveVersion)),
    [id, liveVersion, tries],
  );
  useEffect(() => {
    const timer = error && tries < TRIES ? setTimeout(() => setTries(tries + 1), RETRY_MS) : undefined;
    return () => clearTimeout(timer);
  }, [error]);
  const url = useBlobUrl(value);
  return url ? <img class="screenshot" src={url} alt={`Screenshot of version ${liveVersion}`} /> : null;
}
