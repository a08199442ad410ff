// @ts-check
/** @file The run that the form describes. */
import { cutMiddle, headline } from "./labels.js";
/** @import {ProjectState, RunState} from "./types.js" */

const LONGEST_ERROR = 400;

/**
 * The chosen team, or else the first, with the user's settings over its own.
 * @param {ProjectState} project
 */
export function runSettings({ draft, teams }) {
  const all = teams.value?.teams ?? [];
  const team = all.find(({ name }) => name === draft.team) ?? all[0];
  if (!team) return null;
  return {
    team,
    goal: [draft.goal.trim(), draft.report && `See #run=${draft.report.run}`, draft.report?.goal]
      .filter(Boolean)
      .join("\n\n"),
    start: draft.from === "ref" ? draft.ref.trim() : undefined,
    withUncommitted: draft.from === "uncommitted" || undefined,
    iterates: team.mode === "reflect",
    maxIterations: draft.maxIterations ?? String(team.maxIterations),
    worktrees: draft.worktrees ?? team.worktrees,
  };
}

/**
 * A title and the error. The user can edit both, since an error may hold a secret.
 * @param {RunState} run
 * @param {string} member empty for the whole run
 */
export function fixItGoal({ id, detail: { value: run }, transcripts }, member) {
  const error =
    transcripts.get(member)?.findLast(({ tone }) => tone === "bad")?.text ??
    (run?.outcome === "completed" ? null : run?.reason);
  const title = `Fix ${member ? `${member}’s fault` : "the fault"} in “${headline(run?.goal ?? id)}”`;
  return error ? `${title}\n\nThe error: ${cutMiddle(error, LONGEST_ERROR)}` : title;
}

/** @param {string} goal the run that Fix it made it for, if any */
export const fixedRun = (goal) => /^See #run=([\w-]+)$/m.exec(goal)?.[1];
