// @ts-check
/** @file Which part of a run is shown. */
/** @import {RunState, Tab} from "./types.js" */

/**
 * The user's choice; or else the members while they work, and then what came of it.
 * @param {RunState} run
 * @returns {Tab}
 */
export function shownTab({ tab, detail: { value: run } }) {
  if (tab || !run?.outcome) return tab ?? "members";
  if (run.changed) return "changes";
  if (run.verdict) return "review";
  return run.answer && run.outcome === "completed" ? "changes" : "members";
}
