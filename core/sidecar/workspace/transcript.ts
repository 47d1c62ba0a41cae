const HEAD_CHARS = 512 * 1024;
const TAIL_CHARS = 128 * 1024;
const LONGEST_HELD_LINE = 64 * 1024;

/** One stream of a command: its beginning as it comes, and of a flood only the end, when that is known. */
export class Transcript {
  private head = "";
  private room = HEAD_CHARS;
  private tail = "";
  private leftOut = 0;

  add(text: string): void {
    this.head += text.slice(0, this.room);
    const tail = this.tail + text.slice(this.room);
    this.room = Math.max(0, this.room - text.length);
    this.tail = tail.slice(-TAIL_CHARS);
    this.leftOut += tail.length - this.tail.length;
  }

  /** Whole lines, so that the worker sees a secret in one piece and can mask it. */
  takeLines(): string {
    const lineEnd = Math.max(this.head.lastIndexOf("\n"), this.head.lastIndexOf("\r")) + 1;
    const isLong = this.head.length - lineEnd > LONGEST_HELD_LINE && this.room > 0;
    const taken = isLong ? this.head : this.head.slice(0, lineEnd);
    this.head = this.head.slice(taken.length);
    return taken;
  }

  takeRest(): string {
    // The line that was cut may start in the middle of a secret.
    const tail = this.leftOut === 0 ? this.tail : this.tail.replace(/^[^\n]{0,4096}\n/, "");
    const leftOut = this.leftOut + this.tail.length - tail.length;
    const gap = leftOut === 0 ? "" : `\n[Pawl left out ${leftOut} characters here.]\n`;
    // Through UTF-8 and back, since a cut may have split a character.
    return Buffer.from(this.head + gap + tail).toString();
  }
}
