import { effect, signal } from "@preact/signals";

// Not a cookie: cookies ignore ports, and previews run untrusted code on names that may be near the API's.
const ITEM = "pawl.key";

export const apiKey = signal(localStorage.getItem(ITEM));

effect(() => (apiKey.value === null ? localStorage.removeItem(ITEM) : localStorage.setItem(ITEM, apiKey.value)));
addEventListener("storage", () => (apiKey.value = localStorage.getItem(ITEM)));
