// @ts-check
/** @file A run's goal, where it stands, its controls, and why it ended. */
import { h } from "../dom/h.js";
import { fixedRun } from "../state/draft.js";
import { count, headline, runStatus, sentence } from "../state/labels.js";
import { linkTo } from "../state/route.js";
import { badge, button, note } from "./controls.js";
import { icon } from "./icons.js";
import { collapsibleList, disclosure } from "./lists.js";
import { markdown } from "./markdown.js";
import { STRATEGIES } from "./new-run.js";
import { dayText } from "./time.js";
/** @import {Commands} from "../app/app.js" */
/** @import {Run, Usage} from "../net/types.js" */
/** @import {State} from "../state/types.js" */

/**
 * @param {State} state
 * @param {Run} run
 * @param {boolean} canRewind
 * @param {Commands} commands
 */
export function runHeader({ tasks, route }, run, canRewind, commands) {
  const goal = run.goal.trim();
  const title = headline(goal);
  const status = runStatus(run);
  // The Review tab gives the reason for a verdict, and keeps it true when findings are dismissed.
  const hasEnding = !!run.outcome && !(run.outcome === "completed" && run.verdict && !run.changed);
  const fixes = fixedRun(goal);
  return h(
    "header.run-header",
    {},
    h(
      "div.title",
      {},
      h("h1", {}, title),
      (!run.outcome || (run.resumable && run.question === null)) &&
        controls(run, canRewind, !!tasks.run?.busy, commands),
    ),
    h(
      "div.facts",
      {},
      !hasEnding && badge(status),
      h("strong.iteration", {}, iteration(run)),
      h("span", {}, run.team),
      h("span", {}, STRATEGIES[run.worktrees]?.[0] ?? run.worktrees),
      run.usage && h("span", {}, usageText(run.usage)),
      fixes && h("a", { href: linkTo(route, { run: fixes }) }, `Fixes run ${fixes}`),
      run.branch &&
        h(
          "span.branch",
          {},
          icon("branch"),
          h("span.unseen", {}, "Branch "),
          h("code.clip", { title: run.branch }, run.branch),
        ),
    ),
    hasEnding &&
      h(
        "div.ending",
        {},
        note(
          status.tone,
          h("strong", {}, `${status.text}. `),
          run.question === null
            ? h("span.prose", {}, sentence(run.reason ?? ""))
            : markdown(run.question),
        ),
      ),
    run.usageWait &&
      !run.abandoned &&
      note(
        "warn",
        `${run.usageWait.metBy.join(", ")} met a usage limit. `,
        `The run waits until ${dayText(run.usageWait.until)}, and then goes on by itself.`,
      ),
    !run.outcome &&
      !run.controllable &&
      (run.abandoned
        ? note(
            "warn",
            "The program that ran this has stopped, so nobody is working. The work so far is kept.",
          )
        : note("neutral", "Another program is running this, so here it can only be watched.")),
    (title !== goal || run.notices.length > 0) &&
      h(
        "div.more",
        {},
        title !== goal && disclosure("The whole goal", goal),
        collapsibleList("Notices", run.notices.map(sentence)),
      ),
  );
}

/** @param {Run} run */
function iteration({ iteration: number, maxIterations, mode, outcome }) {
  if (number === 0) return outcome ? "No iteration" : "Preparing";
  const limited = mode === "reflect" && maxIterations !== null;
  return limited ? `Iteration ${number} of ${maxIterations}` : `Iteration ${number}`;
}

/** @param {Usage} usage */
const usageText = ({ inputTokens, outputTokens, cost }) =>
  count(inputTokens + outputTokens, "token") +
  (cost === null ? "" : `, $${cost.toFixed(cost < 0.01 ? 4 : 2)}`);

/**
 * @param {Run} run
 * @param {boolean} canRewind
 * @param {boolean} busy
 * @param {Commands} commands
 */
function controls({ state, controllable, abandoned, outcome }, canRewind, busy, commands) {
  const off = busy || (controllable && state === "stopping");
  return (
    (controllable || abandoned || !!outcome) &&
    h(
      "div.row",
      {},
      controllable && state !== "paused" && state !== "pausing"
        ? button("Pause", commands.pause, { icon: "pause", off })
        : button("Resume", commands.resume, { icon: "play", off }),
      abandoned && canRewind && button("Rewind…", commands.showRewindRun, { icon: "rewind", off }),
      !outcome &&
        button("Cancel run", () => commands.show({ kind: "cancel" }), { icon: "cross", off }),
    )
  );
}
