// The parts of the API's replies that the console reads.

export interface Fault {
  code: string;
  blame: "code" | "platform";
  message: string;
  file?: string;
  line?: number;
  logTail?: string;
}

export interface Project {
  id: string;
  state: "starting" | "running" | "paused" | "stopped";
  pending: "wake" | "restart" | "pause" | "stop" | null;
  headVersion: number;
  liveVersion: number | null;
  previewUrl: string;
  lastError: Fault | null;
  createdAt: string;
  activeAt: string;
}

export interface Step {
  name: string;
  status: "running" | "waiting" | "done" | "failed";
  attempts: number;
  durationMs?: number;
  reason?: string;
}

export interface Build {
  version: number;
  status: "stored" | "queued" | "running" | "ready" | "failed" | "rolled_back" | "superseded" | "cancelled";
  message: string | null;
  liveVersion: number | null;
  supersededBy: number | null;
  workflowUrl: string | null;
  steps: Step[];
  error: Fault | null;
  errors: Fault[];
  warnings: { code: string; message: string }[];
  createdAt: string;
  startedAt: string | null;
  endedAt: string | null;
}

export interface FileEntry {
  path: string;
  size: number;
  sha256: string;
  executable: boolean;
}

export interface FileDiff {
  path: string;
  status: "added" | "modified" | "deleted";
  binary: boolean;
  patch: string;
}

export interface LogLine {
  id: number;
  version?: number;
  source: string;
  line: string;
}

export interface Change {
  files?: { path: string; content: string; encoding?: "base64"; executable?: boolean }[];
  delete?: string[];
  baseVersion?: number;
  message?: string;
}

export const isUnderWay = (build: Build) => build.status === "queued" || build.status === "running";
