import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import type { Readable } from "node:stream";
import { RpcError, type Stream } from "./connect.ts";
import { openPipe } from "./pipes.ts";
import { resolve } from "./user.ts";

const CHUNK_BYTES = 32 * 1024;
const SIGNAL_NAMES: Record<string, string> = { SIGKILL: "killed", SIGTERM: "terminated", SIGINT: "interrupt" };

export interface StartRequest {
  process?: { cmd?: string; args?: string[]; envs?: Record<string, string>; cwd?: string };
  pty?: unknown;
  tag?: string;
  stdin?: boolean;
}

function endEvent(code: number | null, signal: string | null): object {
  if (code === 0) return { exited: true, status: "exit status 0" };
  const status = signal ? `signal: ${SIGNAL_NAMES[signal] ?? signal}` : `exit status ${String(code)}`;
  return { exitCode: code ?? -1, exited: signal ? undefined : true, status, error: status };
}

/** One started process. Its output goes to whoever listens at that moment, and is never kept. */
export class Command {
  readonly request: StartRequest;
  readonly child: ChildProcess;
  /** Settles when the process has exited and both of its outputs are closed. */
  readonly finished: Promise<void>;
  end: object | undefined;
  private readonly listeners = new Map<Stream, NodeJS.Timeout>();
  private readonly outputs: Readable[];

  constructor(request: StartRequest, sandboxEnv: NodeJS.ProcessEnv) {
    const { cmd = "", args = [], envs, cwd } = request.process ?? {};
    if (!fs.existsSync(resolve(cwd))) throw new RpcError("invalid_argument", `cwd '${resolve(cwd)}' does not exist`);
    const [stdout, stderr] = [openPipe(), openPipe()];
    try {
      this.child = spawn(cmd, args, {
        cwd: resolve(cwd),
        env: { ...sandboxEnv, ...envs },
        stdio: [request.stdin === false ? "ignore" : "pipe", stdout.writer, stderr.writer],
      });
    } finally {
      fs.closeSync(stdout.writer);
      fs.closeSync(stderr.writer);
    }
    this.request = request;
    this.child.stdin?.on("error", () => undefined);
    this.outputs = [this.relay("stdout", stdout.reader), this.relay("stderr", stderr.reader)];
    const exit = new Promise<object>((done) => {
      this.child.once("exit", (code, signal) => {
        done(endEvent(code, signal));
      });
    });
    this.finished = Promise.all([exit, ...this.outputs.map((output) => once(output, "close"))]).then(([end]) => {
      this.end = end;
      for (const stream of this.listeners.keys()) this.sendEnd(stream);
    });
  }

  attach(stream: Stream, pingSeconds: number): void {
    stream.send({ event: { start: { pid: this.child.pid } } });
    if (this.end) {
      this.sendEnd(stream);
      return;
    }
    if (stream.response.destroyed) return;
    const ping = setInterval(() => stream.send({ event: { keepalive: {} } }), pingSeconds * 1000);
    this.listeners.set(stream, ping);
    const flow = (): void => {
      for (const output of this.outputs) output.resume();
    };
    stream.response.on("drain", flow).on("close", () => {
      clearInterval(ping);
      this.listeners.delete(stream);
      flow();
    });
  }

  private relay(name: string, output: Readable): Readable {
    return output.on("data", (bytes: Buffer) => {
      for (let at = 0; at < bytes.length; at += CHUNK_BYTES) {
        for (const [stream, ping] of this.listeners) {
          ping.refresh();
          if (!stream.send({ event: { data: { [name]: bytes.toString("base64", at, at + CHUNK_BYTES) } } })) output.pause();
        }
      }
    });
  }

  private sendEnd(stream: Stream): void {
    stream.send({ event: { end: this.end } });
    stream.end();
  }
}
