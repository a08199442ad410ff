// @ts-check
/** @file The links to a new run, the worktrees and each run. */
import { h } from "../dom/h.js";
import { hotPairs } from "../state/overlaps.js";
import { linkTo } from "../state/route.js";
import { count, headline, runStatus } from "../state/labels.js";
import { whenLoaded } from "./controls.js";
import { icon } from "./icons.js";
import { dayText } from "./time.js";
/** @import {Commands} from "../app/app.js" */
/** @import {Child} from "../dom/h.js" */
/** @import {RunSummary} from "../net/types.js" */
/** @import {Route} from "../state/route.js" */
/** @import {ProjectState, State} from "../state/types.js" */
/** @import {Status} from "../state/labels.js" */

/**
 * @param {State} state
 * @param {ProjectState} project
 * @param {Commands} commands
 */
export function navigation({ route }, project, commands) {
  /**
   * @param {Route} to
   * @param {...Child} content
   */
  const link = (to, ...content) =>
    h(
      "a.place",
      {
        href: linkTo(route, to),
        "aria-current": to.run === route.run && to.view === route.view ? "page" : undefined,
        onclick: commands.closeMenu,
      },
      ...content,
    );
  /** @param {RunSummary} run */
  const item = (run) => h("li", { key: run.id }, link({ run: run.id }, summary(run, project)));
  const hot = hotPairs(project.collisions);
  return h(
    "nav",
    { id: "navigation", "aria-label": "Runs and worktrees" },
    link({}, icon("plus"), "New run"),
    link(
      { view: "worktrees" },
      icon("branch"),
      h("span.grow", {}, "Worktrees"),
      hot > 0 && h("span.badge.bad", {}, count(hot, "collision")),
    ),
    h("h2.quiet.small", {}, "Runs"),
    whenLoaded(project.runs, "runs", ({ runs, more }) => [
      runs.length > 0 ? h("ul", {}, runs.map(item)) : h("p.quiet.small", {}, "None yet."),
      more && h("p.quiet.small", {}, `Only the newest ${runs.length} are shown.`),
    ]),
  );
}

/**
 * @param {RunSummary} run
 * @param {ProjectState} project
 */
function summary(run, project) {
  const { text, tone } = statusOf(run, project);
  return h(
    "span.summary",
    {},
    h("span.clamp", {}, headline(run.goal ?? run.id)),
    h(
      "span.standing",
      { class: tone },
      h("span.dot"),
      h(
        "span.clip",
        {},
        [text, run.startedAt && dayText(run.startedAt)].filter(Boolean).join(" · "),
      ),
    ),
  );
}

/**
 * @param {RunSummary} run
 * @param {ProjectState} project
 * @returns {Status}
 */
function statusOf(run, { permissions }) {
  return !run.outcome && permissions.some((request) => request.run === run.id)
    ? { text: "Needs you", tone: "warn" }
    : runStatus(run);
}
