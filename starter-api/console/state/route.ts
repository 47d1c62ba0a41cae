import { signal } from "@preact/signals";

/** The key of a sign-in link. It is in the fragment, which no server sees. */
export const linkedKey = signal<string | null>(null);

export const route = signal(read());

addEventListener("hashchange", () => (route.value = read()));

export const linkTo = (place: { project?: string; after?: string }) => `#${new URLSearchParams(place)}`;

function read() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const key = fields.get("key");
  if (key !== null) {
    fields.delete("key");
    history.replaceState(null, "", fields.size > 0 ? `#${fields}` : location.pathname);
    linkedKey.value = key;
  }
  return { project: fields.get("project"), after: fields.get("after") ?? "" };
}
