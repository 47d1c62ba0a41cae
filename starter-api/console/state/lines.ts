import { diff3Merge, diffIndices } from "node-diff3";

/** Comparing by line can take quadratic time, so a longer text counts as one piece. */
const MOST_COMPARED_LINES = 10_000;
const BOM = "\uFEFF";

/** Each line with its ending. */
export const linesOf = (text: string): string[] => text.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];

/** The text as the editor holds it: with no BOM, and with LF. */
export const plain = (text: string) => text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");

/** Gives an edited plain text the BOM and line endings of the text that it came from, even where those are mixed. */
export function inStyleOf(original: string, edited: string): string {
  const bom = original.startsWith(BOM) ? BOM : "";
  if (!original.includes("\r")) return bom + edited;
  const before = linesOf(original.slice(bom.length));
  const after = linesOf(edited);
  const same = (index: number) => plain(before.at(index) ?? "") === after.at(index);
  const shared = Math.min(before.length, after.length);
  let head = 0;
  while (head < shared && same(head)) head++;
  let tail = 0;
  while (head + tail < shared && same(-1 - tail)) tail++;

  const ending = /\r\n?|\n/.exec(`${before[head] ?? ""} ${original}`)?.[0] ?? "\n";
  const middle = after.slice(head, after.length - tail).map((line) => line.replace("\n", ending));
  return bom + [...before.slice(0, head), ...middle, ...before.slice(before.length - tail)].join("");
}

/** The runs of lines to replace to turn one text into another. `start` counts from 0. */
export function lineEdits(from: string, to: string): { start: number; count: number; text: string }[] {
  const [before, after] = [linesOf(from), linesOf(to)];
  if (before.length + after.length > 2 * MOST_COMPARED_LINES) return [{ start: 0, count: before.length, text: to }];
  return diffIndices(before, after).map(({ buffer1: [start, count], buffer2Content }) => ({
    start,
    count,
    text: buffer2Content.join(""),
  }));
}

export interface Clash {
  mine: string;
  theirs: string;
}

/** Two edits of one text, as agreed stretches and the clashes between them. */
export function merge(base: string, mine: string, theirs: string): (string | Clash)[] {
  if (mine === theirs || theirs === base) return [mine];
  const [ours, original, others] = [linesOf(mine), linesOf(base), linesOf(theirs)];
  if (Math.max(ours.length, original.length, others.length) > MOST_COMPARED_LINES) return [{ mine, theirs }];
  return diff3Merge(ours, original, others).map(({ ok, conflict }) =>
    conflict ? { mine: conflict.a.join(""), theirs: conflict.b.join("") } : ok.join(""),
  );
}
