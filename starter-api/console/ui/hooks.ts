import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { messageOf } from "../api/http.ts";

/** The result of `load` for the current inputs. Both fields are undefined while it runs. */
export function useLoaded<T>(load: () => Promise<T>, inputs: unknown[]): { value?: T; error?: string } {
  const [result, setResult] = useState<{ value?: T; error?: string }>({});
  useLayoutEffect(() => {
    let current = true;
    setResult({});
    load().then(
      (value) => current && setResult({ value }),
      (error) => current && setResult({ error: messageOf(error) }),
    );
    return () => void (current = false);
  }, inputs);
  return result;
}

/** An address for a blob, valid while the component shows it. */
export function useBlobUrl(blob: Blob | undefined): string | undefined {
  const [url, setUrl] = useState<string | undefined>(undefined);
  useEffect(() => {
    const made = blob && URL.createObjectURL(blob);
    setUrl(made);
    return () => made && URL.revokeObjectURL(made);
  }, [blob]);
  return url;
}

export function useNow(everyMs: number): number {
  const [, tick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => tick(Date.now()), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return Date.now();
}

export function useTitle(title: string) {
  useEffect(() => void (document.title = `${title} · Pawl`), [title]);
}

/** A form's submit handler, with whether it is at work and why it last failed. */
export function useSubmit(action: (field: (name: string) => string) => Promise<unknown>) {
  const [{ busy, error }, setState] = useState<{ busy: boolean; error?: string }>({ busy: false });
  function onSubmit(event: SubmitEvent) {
    event.preventDefault();
    if (busy) return;
    const data = new FormData(event.currentTarget as HTMLFormElement);
    setState({ busy: true });
    action((name) => data.get(name) as string).then(
      () => setState({ busy: false }),
      (failure) => setState({ busy: false, error: messageOf(failure) }),
    );
  }
  return { busy, error, onSubmit };
}
