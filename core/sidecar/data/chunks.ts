// Files travel and are stored in chunks, so that a small change to a large file costs little.
import * as fs from "node:fs";
import { join } from "node:path";
import { sha256 } from "../workspace/folders.ts";
import { DATA_STATE } from "./manifest.ts";

const SMALLEST = 16 * 1024;
const LARGEST = 256 * 1024;
/** A whole number of pages, whatever their size. */
const SQLITE_CHUNK = 64 * 1024;
const PACK_BYTES = 4 * 1024 * 1024;
const LENGTH_BYTES = 4;
const GEAR = Int32Array.from({ length: 256 }, (_, byte) => parseInt(sha256(Buffer.of(byte)).slice(0, 8), 16));

const block = Buffer.allocUnsafe(4 * LARGEST);

/** Each chunk is valid only until the next one is taken. */
export function* chunksOf(file: string, stats: fs.Stats): Generator<Buffer> {
  if (stats.isSymbolicLink()) yield fs.readlinkSync(file, "buffer");
  if (!stats.isFile()) return;
  const descriptor = fs.openSync(file, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  try {
    const hasPages = isSqlite(file);
    for (let position = 0; position < stats.size; ) {
      const wanted = Math.min(block.length, stats.size - position);
      let bytes = block.subarray(0, fs.readSync(descriptor, block, 0, wanted, position));
      const isLast = bytes.length < block.length;
      while (bytes.length > (isLast ? 0 : LARGEST - 1)) {
        const length = Math.min(bytes.length, hasPages ? SQLITE_CHUNK : boundary(bytes));
        yield bytes.subarray(0, length);
        bytes = bytes.subarray(length);
        position += length;
      }
      if (isLast) return;
    }
  } finally {
    fs.closeSync(descriptor);
  }
}

/** A database or its write-ahead log. Their pages never move, and SQLite mends a write that was cut short. */
export function isSqlite(file: string): boolean {
  if (/-(wal|journal)$/.test(file)) return true;
  const descriptor = fs.openSync(file, "r");
  const header = Buffer.alloc(15);
  fs.readSync(descriptor, header);
  fs.closeSync(descriptor);
  return header.toString() === "SQLite format 3";
}

/** The content chooses where a chunk ends, so text that is inserted leaves the later chunks as they were. */
function boundary(bytes: Buffer): number {
  const end = Math.min(bytes.length, LARGEST);
  for (let at = SMALLEST, hash = 0; at < end; at++) {
    hash = ((hash << 1) + (GEAR[bytes[at] ?? 0] ?? 0)) | 0;
    if (hash >>> 17 === 0) return at;
  }
  return end;
}

/** Puts chunks in files of a few megabytes, each chunk after its length. */
export class Packs {
  readonly names: string[] = [];
  private readonly token: string;
  private readonly hashes = new Set<string>();
  private room = 0;

  constructor(token: string) {
    this.token = token;
  }

  add(hash: string, chunk: Buffer): void {
    if (this.hashes.has(hash)) return;
    const record = Buffer.concat([Buffer.alloc(LENGTH_BYTES), chunk]);
    record.writeUInt32BE(chunk.length);
    if (record.length > this.room) {
      fs.mkdirSync(DATA_STATE, { recursive: true });
      this.names.push(`pack-${this.token}-${this.names.length}`);
      this.room = PACK_BYTES;
    }
    fs.appendFileSync(join(DATA_STATE, this.names.at(-1) ?? ""), record);
    this.room -= record.length;
    this.hashes.add(hash);
  }
}

/** Where chunks can be read, by hash. */
export class Shelf {
  private readonly places = new Map<string, { file: string; position: number; length: number }>();

  addPack(name: string): void {
    const file = join(DATA_STATE, name);
    const pack = fs.readFileSync(file);
    for (let position = LENGTH_BYTES; position < pack.length; ) {
      const length = pack.readUInt32BE(position - LENGTH_BYTES);
      this.places.set(sha256(pack.subarray(position, position + length)), { file, position, length });
      position += length + LENGTH_BYTES;
    }
  }

  /** Gives the file's hashes. */
  addFile(file: string, stats: fs.Stats): string[] {
    const hashes = [];
    let position = 0;
    for (const chunk of chunksOf(file, stats)) {
      const hash = sha256(chunk);
      this.places.set(hash, { file, position, length: chunk.length });
      hashes.push(hash);
      position += chunk.length;
    }
    return hashes;
  }

  get(hash: string): Buffer | undefined {
    const place = this.places.get(hash);
    if (!place) return undefined;
    const chunk = Buffer.alloc(place.length);
    const descriptor = fs.openSync(place.file, "r");
    fs.readSync(descriptor, chunk, { position: place.position });
    fs.closeSync(descriptor);
    return chunk;
  }
}
