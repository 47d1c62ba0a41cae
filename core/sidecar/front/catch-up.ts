import { type HotProtocol, parseHotMessage } from "../server/kind.ts";

export interface Message {
  data: Buffer;
  binary: boolean;
}

/** Next.js named this field "action" before version 16. */
const NEXT_RELOAD = { data: Buffer.from('{"type":"reloadPage","action":"reloadPage"}'), binary: false };

/** What to do with a tab's socket once a version has passed, given what the server sent it during the hold. */
export function catchUp(
  protocol: HotProtocol | undefined,
  waiting: Message[],
  { abandoned, restarted }: { abandoned: boolean; restarted: boolean },
): { messages: Message[]; close: boolean } {
  switch (protocol) {
    case "vite":
      // An update only names modules, and the tab fetches them as they are now. So even an abandoned trial's updates
      // are safe, and keep the tab's state and the server's module graph in step. A closed socket reloads the tab.
      return { messages: restarted ? [] : waiting.filter((message) => !reportsError(message)), close: restarted };
    case "next": {
      // These updates carry the code itself.
      const reload = restarted || (abandoned && waiting.length > 0) || waiting.some(reportsError);
      return { messages: reload ? [NEXT_RELOAD] : waiting, close: restarted };
    }
    case undefined:
      return { messages: abandoned ? [] : waiting, close: restarted || (abandoned && waiting.length > 0) };
  }
}

export function reportsError({ data }: Message): boolean {
  const { type, errors } = parseHotMessage(data);
  return type === "error" || type === "serverError" || errors > 0;
}
