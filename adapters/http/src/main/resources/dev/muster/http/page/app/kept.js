// @ts-check
/** @file What the user has typed or done in a run, kept while they look elsewhere or reload. */
/** @import {Kept, State} from "../state/types.js" */

/** @type {(keyof Kept)[]} */
const FIELDS = ["message", "recipient", "comments", "applied"];

/** @type {Map<string, Partial<Kept>>} for a browser that refuses storage, or has it full */
const inMemory = new Map();

/**
 * @param {State} before
 * @param {State} after
 */
export function keep({ run: was }, { run }) {
  if (!run || was?.id !== run.id || FIELDS.every((field) => was[field] === run[field])) return;
  const kept = Object.fromEntries(FIELDS.map((field) => [field, run[field]]));
  inMemory.set(run.id, kept);
  try {
    sessionStorage.setItem(`muster.run.${run.id}`, JSON.stringify(kept));
  } catch {
    // Then only a reload loses it.
  }
}

/**
 * @param {string} run
 * @returns {Partial<Kept>}
 */
export function keptFor(run) {
  try {
    return inMemory.get(run) ?? JSON.parse(sessionStorage.getItem(`muster.run.${run}`) ?? "{}");
  } catch {
    return {};
  }
}
