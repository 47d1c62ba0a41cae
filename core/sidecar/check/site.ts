import { type Address, get } from "../server/address.ts";

/**
 * The app as the sidecar's browser knows it: under a name that is not localhost, through a front like the visitors'.
 * So what fails for a visitor fails here.
 */
export class Site {
  readonly origin: string;
  readonly front: Address;

  constructor(origin: string, frontPort: number) {
    this.origin = origin;
    this.front = { host: "127.0.0.1", port: frontPort };
  }

  owns(url: string): boolean {
    return url.startsWith(`${this.origin}/`);
  }

  get(url: string, ms: number): Promise<Response | undefined> {
    return get(this.front, pathOf(new URL(url, this.origin).href), ms);
  }
}

export function pathOf(url: string): string {
  const { pathname, search } = new URL(url);
  return pathname + search;
}
