// @ts-check
/** @file The run that the form describes. */
/** @import {ProjectState} from "./types.js" */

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
    goal: [draft.goal.trim(), draft.report?.goal].filter(Boolean).join("\n\n"),
    iterates: team.mode === "reflect",
    maxIterations: draft.maxIterations ?? String(team.maxIterations),
    worktrees: draft.worktrees ?? team.worktrees,
  };
}
