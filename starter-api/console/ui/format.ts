export function duration(ms: number): string {
  if (ms < 1000) return `${Math.max(0, Math.round(ms))} ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)} s`;
  return `${Math.floor(ms / 60_000)} min ${Math.floor(ms / 1000) % 60} s`;
}

export function size(bytes: number): string {
  if (bytes < 1 << 10) return count(bytes, "byte");
  return bytes < 1 << 20 ? `${Math.round(bytes / (1 << 10))} KiB` : `${(bytes / (1 << 20)).toFixed(1)} MiB`;
}

export const count = (number: number, noun: string) =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** "rolled_back" becomes "Rolled back". */
export const words = (code: string) => code.charAt(0).toUpperCase() + code.slice(1).toLowerCase().replaceAll("_", " ");

// eslint-disable-next-line no-control-regex -- A terminal's colour codes start with ESC.
export const withoutColours = (text: string) => text.replace(/\u001b\[[0-9;?]*[A-Za-z]/g, "");

export const MODIFIER = /Mac|iP/.test(navigator.userAgent) ? "⌘" : "Ctrl";
