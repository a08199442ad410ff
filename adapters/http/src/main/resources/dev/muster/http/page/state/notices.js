// @ts-check
/** @file What happens in a project that its user should hear of, whichever run they look at. */
import { escapeInvisible, headline, runStatus } from "./labels.js";
/** @import {Tone} from "./labels.js" */
/** @import {ProjectState} from "./types.js" */

const MOST_SHOWN = 3;

/** @typedef {{id: string, tone: Tone, title: string, text: string, run: string | null}} Notice */

/** @type {Record<string, string>} */
const SETTLED = {
  allowed: "Allowed in another tab",
  denied: "Denied in another tab",
  withdrawn: "Not answered in time",
};

/**
 * The runs that have just ended, or begun to wait for a usage limit.
 * @param {ProjectState} before
 * @param {ProjectState} after
 * @returns {Notice[]}
 */
function stoppedRuns(before, after) {
  const [was, is] = [before.runs.value?.runs, after.runs.value?.runs];
  if (!was || !is || was === is) return [];
  const known = new Map(was.map((run) => [run.id, run]));
  // Those above the first known run are new. Any others have only come into the list's reach.
  const firstKnown = is.findIndex(({ id }) => known.has(id));
  return is
    .filter(({ id, outcome, state }, at) => {
      const old = known.get(id);
      const moved = old
        ? !old.problem && (old.outcome !== outcome || old.state !== state)
        : firstKnown < 0 || at < firstKnown;
      return moved && (outcome !== null || state === "waiting");
    })
    .map((run) => {
      const { tone, text: title } = runStatus(run);
      return { id: run.id, tone, title, text: headline(run.goal ?? run.id), run: run.id };
    });
}

/**
 * The requests that this tab showed, and that something else settled.
 * @param {ProjectState} before
 * @param {ProjectState} after
 * @returns {Notice[]}
 */
const settledElsewhere = (before, after) =>
  after.settled
    .filter(({ id }) => before.permissions.some((shown) => shown.id === id))
    .filter(({ id, how }) => after.answers[id] !== how)
    .map(({ id, how, member, call, run }) => ({
      id,
      tone: how === "withdrawn" ? "warn" : "neutral",
      title: SETTLED[how] ?? how,
      text: `${member}’s request: ${headline(escapeInvisible(call.title))}`,
      run,
    }));

/**
 * The notices on the page. The run that is shown tells of its own end.
 * @param {ProjectState} before
 * @param {ProjectState} after
 * @param {string | undefined} shown
 */
export function noticesAfter(before, after, shown) {
  const added = [
    ...stoppedRuns(before, after).filter(({ run }) => run !== shown),
    ...settledElsewhere(before, after),
  ];
  const goneOn = after.runs.value?.runs.filter(({ state }) => state === "running") ?? [];
  const outdated = new Set([...added, ...goneOn].map(({ id }) => id));
  return [...after.notices.filter(({ id }) => !outdated.has(id)), ...added].slice(-MOST_SHOWN);
}

/**
 * What is worth calling the user back for.
 * @param {ProjectState | null} before
 * @param {ProjectState | null} after
 * @returns {Notice[]}
 */
export function alerts(before, after) {
  if (!before || !after || before.about.id !== after.about.id) return [];
  return [
    ...stoppedRuns(before, after),
    ...after.permissions
      .filter(({ id }) => !before.permissions.some((known) => known.id === id))
      .map(({ id, member, call, run }) => ({
        id,
        tone: /** @type {Tone} */ ("warn"),
        title: `${member} asks permission`,
        text: headline(escapeInvisible(call.title)),
        run,
      })),
  ];
}
