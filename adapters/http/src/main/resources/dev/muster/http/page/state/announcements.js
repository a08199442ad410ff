// @ts-check
/** @file What is worth saying to someone who is not looking. Streamed text never is. */
import { hotPairs } from "./overlaps.js";
import { runStatus } from "./labels.js";
/** @import {State} from "./types.js" */

/** @param {State} state the link that is not well, if there is one */
export const lostLink = ({ project, run }) =>
  [project?.link, run?.link].find((link) => link?.state === "lost") ??
  (project?.link.state === "gone" ? project.link : undefined);

/**
 * @param {State} before
 * @param {State} after
 * @returns {string[]} the most pressing last
 */
export function announcements(before, after) {
  const said = [];
  const [was, is] = [before.run?.detail.value, after.run?.detail.value];
  if (was && is && was.id === is.id) {
    if (is.iteration !== was.iteration) said.push(`Iteration ${is.iteration}.`);
    if (is.state === "paused" && was.state !== "paused") said.push("The run is paused.");
    if (is.outcome && !was.outcome) said.push(`The run ended: ${runStatus(is).text}.`);
  }
  if (after.run?.rewound && after.run.rewound !== before.run?.rewound) said.push(after.run.rewound);
  if (was && after.run?.applied && after.run.applied !== before.run?.applied)
    said.push(after.run.applied.text);
  for (const notice of after.project?.notices ?? []) {
    if (!before.project?.notices.includes(notice)) said.push(`${notice.title}: ${notice.text}.`);
  }
  if (
    before.project?.collisions &&
    hotPairs(after.project?.collisions) > hotPairs(before.project.collisions)
  ) {
    said.push("Two worktrees now collide.");
  }
  if (!lostLink(before) !== !lostLink(after))
    said.push(lostLink(after) ? "Connection lost." : "Connected.");
  const known = new Set(before.project?.permissions.map(({ id }) => id));
  for (const { id, member, call } of after.project?.permissions ?? []) {
    if (!known.has(id)) said.push(`${member} asks permission: ${call.title.slice(0, 100)}.`);
  }
  return said;
}

/** @param {State} state the tab's title, which counts what waits, and says how its run stands */
export function titleOf({ project, run, access }) {
  if (!project || access !== "granted") return "Muster";
  const waiting = project.permissions.length + project.notices.length;
  // A hidden tab follows only the project.
  const shown = project.runs.value?.runs.find(({ id }) => id === run?.id);
  const status = shown ? `${runStatus(shown).text} · ` : "";
  return `${waiting ? `(${waiting}) ` : ""}${status}${project.about.name} · Muster`;
}
