// Chooses which of the app's ports has its pages. Which of them opened first plays no part.
import { Rest, serverProcesses } from "./job.ts";
import { ask, isMeant, type Port } from "./ports.ts";
import { type Process, programOf } from "./proc.ts";

/** What the project's files say about its servers. */
export interface Expected {
  port: number;
  portIsFixed: boolean;
  /** Matches the program of the dev server that the start command runs, if it runs one. */
  frontEnd?: string;
  hasPage: boolean;
}

/** A process that has had nothing to do for this long has finished starting. */
const REST_MS = 300;
/** How long after the first port a process that has none may keep the choice open. */
const PATIENCE_MS = 20_000;
const FRONT_END_PATIENCE_MS = 60_000;
/** How long a server gets to open an ordinary port, before its ephemeral ones are asked too. */
const EPHEMERAL_MS = 1500;

export class PagePort {
  private readonly expected: Expected;
  private readonly rest = new Rest();
  private firstPortAt: number | undefined;

  constructor(expected: Expected) {
    this.expected = expected;
  }

  /** Undefined while there is more to wait for, and "gone" if the dev server has ended and left no page. */
  choose(open: Port[], log: string): Port | "gone" | undefined {
    const { port: expected, portIsFixed, frontEnd, hasPage } = this.expected;
    const own = open.filter(({ owner }) => owner);
    // A port that the settings name may be opened by anything, such as a container.
    const named = (portIsFixed ? open : own).find(({ port }) => port === expected);
    if (portIsFixed ? !named : own.length === 0) return undefined;
    const waited = Date.now() - (this.firstPortAt ??= Date.now());

    const processes = serverProcesses();
    const lineOf = lineage(processes);
    const starting = withoutPort(processes, own, lineOf);
    const resting = this.rest.of(starting.length > 0 ? starting : processes) > REST_MS || waited > PATIENCE_MS;
    // A back end that is slower than the page would fail the page's calls, or die unseen.
    if (starting.length > 0 && !resting) return undefined;
    if (portIsFixed) return named;

    const isFrontEnd = (pid: string) => frontEnd !== undefined && new RegExp(frontEnd).test(programOf(pid));
    const ofFrontEnd = own.filter(({ owner = "" }) => lineOf(owner).some(isFrontEnd));
    const isAlone = starting.length === 0 && (frontEnd ? ofFrontEnd.length === own.length : !hasPage && own.length === 1);
    if (named && isAlone) return named;

    const asked = own.filter((each) => each === named || isMeant(each, log) || waited > EPHEMERAL_MS);
    asked.forEach((each) => void ask(each));
    const rank = (each: Port) => (ofFrontEnd.includes(each) ? 0 : each === named ? 1 : 2);
    const ranked = asked.toSorted((a, b) => rank(a) - rank(b) || a.port - b.port);
    const page = ranked.find(({ answer }) => answer === "page");
    if (page && rank(page) === 0) return page;

    const frontEndRuns = processes.some(({ pid }) => isFrontEnd(pid));
    const frontEndAnswered = ofFrontEnd.some(({ answer }) => answer === "data");
    const frontEndIsDue = frontEnd && !frontEndAnswered && (frontEndRuns || starting.length > 0);
    if (frontEndIsDue && waited < FRONT_END_PATIENCE_MS) return undefined;
    const unanswered = ranked.filter((each) => !each.answer && (!page || rank(each) <= rank(page)));
    if (unanswered.length > 0) return waited > PATIENCE_MS ? (page ?? unanswered[0]) : undefined;
    if (page) return page;

    const pageIsDue = starting.length > 0 && (hasPage || asked.length < own.length);
    if (!resting || (pageIsDue && waited < PATIENCE_MS)) return undefined;
    if (frontEnd && !frontEndRuns) return "gone";
    return ranked.find(({ answer }) => answer === "data") ?? named;
  }
}

/** Gives a process and its ancestors. */
function lineage(processes: Process[]): (pid: string) => string[] {
  const parents = new Map(processes.map(({ pid, parent }) => [pid, parent]));
  const lineOf = (pid: string): string[] => (parents.has(pid) ? [pid, ...lineOf(parents.get(pid) ?? "")] : []);
  return lineOf;
}

/** Those that hold no port, and neither started nor work for a process that holds one. */
function withoutPort(processes: Process[], own: Port[], lineOf: (pid: string) => string[]): Process[] {
  const holders = own.map(({ owner = "" }) => owner);
  const launchers = holders.flatMap(lineOf);
  return processes.filter(({ pid }) => !launchers.includes(pid) && !lineOf(pid).some((each) => holders.includes(each)));
}
