// @ts-check
/** @file The API's values in the user's words. One that is unknown is shown, and never as good. */
/** @import {Check, RunSummary} from "../net/types.js" */

/** @typedef {"neutral" | "active" | "good" | "warn" | "bad"} Tone */
/** @typedef {{text: string, tone: Tone}} Status */

const HEADLINE = 80;

/** @param {string} text gets a capital, unless it begins with the likes of a path */
export const sentence = (text) =>
  text.replace(/^[a-z](?=[a-z]*( |$))/, (first) => first.toUpperCase());

/** @param {string} goal its first line, cut after a word if that is long */
export function headline(goal) {
  const line = goal.trim().split("\n", 1)[0] ?? "";
  return line.length <= HEADLINE
    ? line
    : `${line.slice(0, HEADLINE).replace(/[,;:]?\s+\S{0,20}$/, "")}…`;
}

/** @param {string} value such as `changes_requested` */
export const humanize = (value) => sentence(value.toLowerCase().replace(/[_-]/g, " "));

/**
 * @param {number} number
 * @param {string} noun
 */
export const count = (number, noun) =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/**
 * @param {string} text
 * @param {number} most characters to keep, from its start and its end
 */
export function cutMiddle(text, most) {
  if (text.length <= most) return text;
  const cut = `[${count(text.length - most, "character")} not shown]`;
  // With the `u` flag, \p{Cs} matches only half of a character that the cut has split.
  return `${text.slice(0, most / 2)}\n${cut}\n${text.slice(-most / 2)}`.replace(/\p{Cs}/gu, "");
}

/**
 * Spells out the characters that could hide or reorder what is being allowed.
 * @param {string} text
 */
export const escapeInvisible = (text) =>
  text.replace(
    /(?![\n\t])[\p{Cc}\p{Cf}]/gu,
    (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`,
  );

/**
 * @param {Record<string, [tone: Tone, text?: string]>} table
 * @returns {(value: string) => Status}
 */
const statusTable = (table) => (value) => {
  const [tone = "neutral", text = humanize(value)] = table[value] ?? [];
  return { tone, text };
};

export const runOutcome = statusTable({
  completed: ["good"],
  stalled: ["warn"],
  max_iterations: ["warn", "Iteration limit reached"],
  budget_exhausted: ["warn", "Budget used up"],
  usage_limited: ["warn", "Usage limit reached"],
  blocked: ["warn", "Needs you"],
  failed: ["bad"],
});

const checkStatus = statusTable({
  passed: ["good"],
  failed: ["bad"],
  failed_on_clean_checkout: ["bad", "Fails on a clean checkout"],
  needs_check_edits: ["warn", "Passes only with the team’s edits to it"],
  flaky: ["warn"],
  timed_out: ["bad"],
  missing: ["bad", "Could not be run"],
  setup_failed: ["bad", "Its clean checkout could not be set up"],
});

/**
 * @param {Check} check
 * @returns {Status}
 */
export function checkVerdict({ status, passed, onCleanCheckout }) {
  const { text, tone } = checkStatus(status);
  if (!passed) return { text, tone };
  return onCleanCheckout
    ? { text: `${text} on a clean checkout`, tone }
    : { text: `${text}, with no proof on a clean checkout`, tone: "warn" };
}

const runState = statusTable({
  running: ["active"],
  waiting: ["warn", "Waiting for a usage limit"],
  pausing: ["warn"],
  paused: ["warn"],
  stopping: ["warn"],
});

/**
 * Only a run that completed, and did so with work or an approval to show, is green.
 * @param {Omit<RunSummary, "problem" | "startedAt"> & {problem?: string | null}} run
 * @returns {Status}
 */
export function runStatus({
  problem,
  outcome,
  state = "running",
  abandoned,
  changed,
  verdict: said,
}) {
  if (problem) return { text: "Unreadable", tone: "bad" };
  if (!outcome)
    return abandoned && state !== "paused"
      ? { text: "Interrupted", tone: "warn" }
      : runState(state);
  if (outcome !== "completed") return runOutcome(outcome);
  if (said && (said !== "approve" || !changed)) return verdict(said);
  return changed ? runOutcome(outcome) : { text: "Completed, no changes", tone: "neutral" };
}

export const fileStatus = statusTable({ added: ["good", "New"], deleted: ["bad"] });

export const applyAction = statusTable({
  add: ["good", "New"],
  replace: ["neutral", "Changed"],
  merge: ["active", "Merged with yours"],
  delete: ["bad", "Deleted"],
  conflict: ["bad"],
});

export const turnOutcome = statusTable({
  completed: ["good", "Done"],
  aborted: ["warn", "Stopped"],
  truncated: ["warn", "Cut off"],
  interrupted: ["warn"],
  stalled: ["bad"],
  looping: ["bad"],
  refused: ["bad"],
  failed: ["bad"],
});

export const purpose = statusTable({
  plan: ["active", "Planning"],
  work: ["active", "Working"],
  judge: ["active", "Judging"],
  summary: ["active", "Summing up"],
  nudge: ["active", "Answering the radar"],
  review: ["active", "Reviewing"],
  resolve: ["active", "Resolving a conflict"],
  message: ["active", "Reading a message"],
  verdict: ["active", "Giving a clear verdict"],
  mend: ["active", "Mending a check"],
});

export const toolState = statusTable({
  running: ["active"],
  waiting: ["warn"],
  done: ["good"],
  allowed: ["good"],
  denied: ["bad"],
  failed: ["bad"],
});

export const collisionSeverity = statusTable({
  hot: ["bad", "Would conflict"],
  soft: ["warn", "Merges"],
});

export const verdict = statusTable({
  approve: ["good", "Approved"],
  changes_requested: ["bad"],
  incomplete: ["warn", "Review incomplete"],
});

export const reviewerStatus = statusTable({
  ok: ["good", "OK"],
  failed: ["bad"],
  aborted: ["warn"],
});

export const findingSeverity = statusTable({ CRITICAL: ["bad"], HIGH: ["bad"], MEDIUM: ["warn"] });
