import { createParser } from "eventsource-parser";
import { send } from "./http.ts";

/** The API sends a comment about every 10 seconds. */
const SILENCE_LIMIT_MS = 30_000;
const RETRY_MS = 1500;

export interface Listener {
  /** The stream is open, and carries all events after this id. */
  opened(position: number): void;
  event(type: string, data: unknown, id: number): void;
  broke(): void;
}

/**
 * Follows a stream of events until the returned function is called. EventSource cannot send the key in a header.
 * A hidden tab lets go of its stream, since a browser has only six connections to a host.
 */
export function followEvents(url: string, listener: Listener): () => void {
  let lastId: string | undefined;
  let connection = new AbortController();
  let timer: number | undefined;

  function stop() {
    clearTimeout(timer);
    connection.abort();
  }

  function restart() {
    stop();
    if (document.hidden) return;
    const { signal } = (connection = new AbortController());
    const retry = () => {
      if (signal.aborted) return;
      listener.broke();
      restartIn(RETRY_MS);
    };
    read(signal).then(retry, retry);
  }

  function restartIn(delayMs: number) {
    clearTimeout(timer);
    timer = window.setTimeout(restart, delayMs);
  }

  async function read(signal: AbortSignal) {
    restartIn(SILENCE_LIMIT_MS);
    const { body } = await send(url, { signal, headers: lastId ? { "Last-Event-ID": lastId } : {} });
    let open = false;
    const parser = createParser({
      onEvent({ event = "", data, id }) {
        lastId = id;
        listener.event(event, JSON.parse(data), Number(id));
      },
    });
    const write = (text: string) => {
      restartIn(SILENCE_LIMIT_MS);
      // A stream starts with an id that has no event, which the parser passes over.
      const position = !open && /^id: (\d+)\n/m.exec(text)?.[1];
      if (position) {
        open = true;
        lastId = position;
        listener.opened(Number(position));
      }
      parser.feed(text);
    };
    await body?.pipeThrough(new TextDecoderStream()).pipeTo(new WritableStream({ write }), { signal });
  }

  document.addEventListener("visibilitychange", restart);
  restart();
  return () => {
    document.removeEventListener("visibilitychange", restart);
    stop();
  };
}
