// How the dev servers that Pawl knows show themselves.

/** The Server header of the sidecar's own file server. */
export const STATIC_SERVER = "pawl-static";

/** Astro, SvelteKit and many others speak Vite's. */
export type HotProtocol = "vite" | "next";

export function hotProtocol(path: string, subprotocol: string): HotProtocol | undefined {
  if (subprotocol === "vite-hmr") return "vite";
  return /\/_next\/[\w-]*hmr\b/.test(path) ? "next" : undefined;
}

export function parseHotMessage(data: Buffer): { type: string | undefined; errors: number } {
  try {
    const message = JSON.parse(data.toString()) as { type?: string; action?: string; errors?: unknown[] };
    return { type: message.action ?? message.type, errors: message.errors?.length ?? 0 };
  } catch {
    return { type: undefined, errors: 0 };
  }
}
