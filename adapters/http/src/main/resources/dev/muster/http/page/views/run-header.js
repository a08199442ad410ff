// @ts-check
/** @file A run's goal, where it stands, its controls, and why it ended. */
import { h } from "../dom/h.js";
import { checkText, count, headline, runOutcome, runState, sentence } from "../state/labels.js";
import { badge, button, note } from "./controls.js";
import { icon } from "./icons.js";
import { collapsibleList, disclosure } from "./lists.js";
import { STRATEGIES } from "./new-run.js";
import { dayText } from "./time.js";
/** @import {Commands} from "../app/app.js" */
/** @import {Run, Usage} from "../net/types.js" */
/** @import {State} from "../state/types.js" */

/**
 * @param {State} state
 * @param {Run} run
 * @param {Commands} commands
 */
export function runHeader({ tasks }, run, commands) {
  const goal = run.goal.trim();
  const title = headline(goal);
  const outcome = run.outcome === null ? null : runOutcome(run.outcome);
  const { checks } = run.evidence;
  const undriven = !outcome && !run.controllable;
  return h(
    "header.run-header",
    {},
    h(
      "div.title",
      {},
      h("h1", {}, title),
      (!outcome || (run.resumable && run.question === null)) &&
        controls(run, !!tasks.run?.busy, commands),
    ),
    h(
      "div.facts",
      {},
      badge(
        outcome ??
          (undriven && run.state !== "paused" ? runState("unfinished") : runState(run.state)),
      ),
      h("strong.iteration", {}, iteration(run)),
      h("span", {}, run.team),
      h("span", {}, STRATEGIES[run.worktrees]?.[0] ?? run.worktrees),
      run.usage && h("span", {}, usageText(run.usage)),
      run.branch &&
        h(
          "span.branch",
          {},
          icon("branch"),
          h("span.unseen", {}, "Branch "),
          h("code.clip", { title: run.branch }, run.branch),
        ),
    ),

    outcome &&
      h(
        "div.ending",
        {},
        note(
          outcome.tone,
          h("strong", {}, `${outcome.text}. `),
          h("span.prose", {}, sentence(run.question ?? run.reason ?? "")),
        ),
      ),
    run.usageWait &&
      note(
        "warn",
        `${run.usageWait.metBy.join(", ")} met a usage limit. `,
        `The run waits until ${dayText(run.usageWait.until)}.`,
      ),
    undriven &&
      note(
        "neutral",
        "This server is not driving the run. Another process may be; if none is, Resume takes it up.",
      ),
    (title !== goal || run.notices.length > 0 || checks.length > 0 || !!run.answer) &&
      h(
        "div.more",
        {},
        title !== goal && disclosure("The whole goal", goal),
        run.answer && disclosure("The team’s answer", run.answer),
        collapsibleList("Checks", checks.map(checkText)),
        collapsibleList("Notices", run.notices.map(sentence)),
      ),
  );
}

/** @param {Run} run */
function iteration({ iteration: number, maxIterations, mode, outcome }) {
  if (number === 0) return outcome ? "No iteration" : "Preparing";
  const limit = mode === "reflect" ? maxIterations : 1;
  return limit === null ? `Iteration ${number}` : `Iteration ${number} of ${limit}`;
}

/** @param {Usage} usage */
const usageText = ({ inputTokens, outputTokens, cost }) =>
  count(inputTokens + outputTokens, "token") +
  (cost === null ? "" : `, $${cost.toFixed(cost < 0.01 ? 4 : 2)}`);

/**
 * @param {Run} run
 * @param {boolean} busy
 * @param {Commands} commands
 */
function controls({ state, controllable }, busy, commands) {
  const off = busy || (controllable && state === "stopping");
  return h(
    "div.row",
    {},
    controllable && state !== "paused" && state !== "pausing"
      ? button("Pause", commands.pause, { icon: "pause", off })
      : button("Resume", commands.resume, { icon: "play", off }),
    controllable &&
      button("Cancel run", () => commands.show({ kind: "cancel" }), { icon: "cross", off }),
  );
}
