import { signal } from "@preact/signals";
import { messageOf } from "../api/http.ts";

const SHOWN_MS = 6000;
const message = signal<string | undefined>(undefined);
let timer: number | undefined;

/** Shows a text, or an error's message, for a few seconds. */
export function toast(textOrError: unknown) {
  message.value = messageOf(textOrError);
  clearTimeout(timer);
  timer = window.setTimeout(() => (message.value = undefined), SHOWN_MS);
}

export const Toasts = () => <div role="status">{message.value && <p class="toast">{message.value}</p>}</div>;
