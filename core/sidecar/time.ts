import { setTimeout as sleep } from "node:timers/promises";

/** The result of `work`, or undefined if it takes longer than `ms`. The work itself goes on. */
export async function within<T>(ms: number, work: Promise<T>): Promise<T | undefined> {
  let timer;
  const late = new Promise<undefined>((resolve) => (timer = setTimeout(resolve, Math.max(0, ms))));
  try {
    return await Promise.race([work, late]);
  } finally {
    clearTimeout(timer);
  }
}

/** Returns as soon as `condition` holds, or at the deadline. */
export async function until(deadline: number, condition: () => boolean | Promise<boolean>, everyMs = 4): Promise<void> {
  while (Date.now() < deadline && !(await condition())) {
    await sleep(everyMs);
  }
}
