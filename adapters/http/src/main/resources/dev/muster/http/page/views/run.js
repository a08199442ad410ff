// @ts-check
/** @file One run: its header, its tabs and the box for a message. */
import { h } from "../dom/h.js";
import { shownTab } from "../state/tabs.js";
import { blockedView } from "./blocked.js";
import { changesView } from "./changes/changes.js";
import { checkpointsView } from "./checkpoints.js";
import { composerView } from "./composer.js";
import { failure, whenLoaded } from "./controls.js";
import { logView } from "./log.js";
import { membersView } from "./members.js";
import { reviewView } from "./review.js";
import { runHeader } from "./run-header.js";
/** @import {Commands} from "../app/app.js" */
/** @import {ProjectState, RunState, State, Tab} from "../state/types.js" */

/** @type {[Tab, string][]} */
const TABS = [
  ["members", "Members"],
  ["changes", "Changes"],
  ["review", "Review"],
  ["checkpoints", "Checkpoints"],
  ["log", "Log"],
];

/**
 * @param {State} state
 * @param {ProjectState} project
 * @param {RunState} run
 * @param {Commands} commands
 */
export function runView(state, project, run, commands) {
  const detail = run.detail.value;
  if (!detail) {
    const error = run.detail.error ?? run.link.reason;
    return h(
      "div.sheet",
      {},
      h("h1", {}, `Run ${run.id}`),
      whenLoaded({ error }, "the run", () => []),
    );
  }
  const { canStart } = project.about;
  const tab = shownTab(run);
  const canRewind =
    detail.iteration > 0 &&
    (detail.controllable || (canStart && (!!detail.outcome || detail.abandoned)));
  const panels = {
    members: () => membersView(state, project, run, detail, commands),
    changes: () => changesView(run, detail, canStart, commands),
    review: () => reviewView(state, run, detail, canStart, commands),
    checkpoints: () => checkpointsView(run, canRewind, commands),
    log: () =>
      logView(
        run.log,
        project.settled.filter((request) => request.run === run.id),
      ),
  };
  const trouble =
    run.link.state === "gone" ? run.link.reason : run.link.state === "live" && run.detail.error;
  return h(
    "div.run",
    {},
    runHeader(state, detail, canRewind, commands),
    detail.question !== null && canStart && blockedView(state, run, detail.evidence, commands),
    failure(state.tasks.run?.error || run.problem || trouble || ""),
    tabs(run, commands),
    h(
      "div.panel",
      { id: "panel", role: "tabpanel", "aria-labelledby": `tab-${tab}`, tabindex: -1 },
      panels[tab](),
    ),
    (detail.outcome ? canStart && detail.question === null : detail.controllable) &&
      composerView(state, run, detail, commands),
  );
}

/**
 * @param {RunState} run
 * @param {Commands} commands
 */
function tabs(run, commands) {
  const shown = shownTab(run);
  /** @type {Partial<Record<Tab, number>>} */
  const counts = {
    changes: run.detail.value?.files?.length,
    review: run.reviews.value?.reviews.at(-1)?.report.findings.filter((each) => !each.dismissed)
      .length,
  };
  /**
   * @param {KeyboardEvent} event
   * @param {number} index
   */
  function move(event, index) {
    const to = { ArrowLeft: index - 1, ArrowRight: (index + 1) % TABS.length, Home: 0, End: -1 }[
      event.key
    ];
    const tab = to === undefined || event.altKey ? undefined : TABS.at(to)?.[0];
    if (!tab) return;
    event.preventDefault();
    commands.showTab(tab);
    document.getElementById(`tab-${tab}`)?.focus();
  }
  return h(
    "div.tabs",
    { role: "tablist", "aria-label": "Parts of the run" },
    TABS.map(([tab, text], index) =>
      h(
        "button.tab",
        {
          id: `tab-${tab}`,
          type: "button",
          role: "tab",
          "aria-selected": tab === shown,
          "aria-controls": "panel",
          tabindex: tab === shown ? 0 : -1,
          onclick: () => commands.showTab(tab),
          onkeydown: (/** @type {KeyboardEvent} */ event) => move(event, index),
        },
        text,
        !!counts[tab] && h("span.badge.neutral", {}, String(counts[tab])),
      ),
    ),
  );
}
