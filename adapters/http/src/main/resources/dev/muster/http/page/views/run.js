// @ts-check
/** @file One run: its header, its tabs and the box for a message. */
import { h } from "../dom/h.js";
import { roster } from "../state/roster.js";
import { blockedView } from "./blocked.js";
import { checkpointsView } from "./checkpoints.js";
import {
  button,
  failure,
  select,
  submitOnControlEnter,
  submitting,
  whenLoaded,
  withValue,
} from "./controls.js";
import { logView } from "./log.js";
import { membersView } from "./members.js";
import { reviewView } from "./review.js";
import { runHeader } from "./run-header.js";
/** @import {Commands} from "../app/app.js" */
/** @import {Run} from "../net/types.js" */
/** @import {ProjectState, RunState, State, Tab} from "../state/types.js" */

/** @type {[Tab, string][]} */
const TABS = [
  ["members", "Members"],
  ["checkpoints", "Checkpoints"],
  ["review", "Review"],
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
  const panels = {
    members: () => membersView(state, project, run, detail, commands),
    checkpoints: () => checkpointsView(run, commands),
    review: () => reviewView(run, detail, commands),
    log: () => logView(run.log),
  };
  const trouble =
    run.link.state === "gone" ? run.link.reason : run.link.state === "live" && run.detail.error;
  return h(
    "div.run",
    {},
    runHeader(state, detail, commands),
    detail.question !== null &&
      project.about.canStart &&
      blockedView(state, run, detail.evidence, commands),
    failure(state.tasks.run?.error || run.problem || trouble || ""),
    tabs(run, commands),
    h(
      "div.panel",
      { id: "panel", role: "tabpanel", "aria-labelledby": `tab-${run.tab}`, tabindex: -1 },
      panels[run.tab](),
    ),
    detail.controllable && !detail.outcome && composer(state, run, detail, commands),
  );
}

/**
 * @param {RunState} run
 * @param {Commands} commands
 */
function tabs(run, commands) {
  const findings = run.reviews.value?.reviews.at(-1)?.report.findings.length ?? 0;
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
          "aria-selected": tab === run.tab,
          "aria-controls": "panel",
          tabindex: tab === run.tab ? 0 : -1,
          onclick: () => commands.showTab(tab),
          onkeydown: (/** @type {KeyboardEvent} */ event) => move(event, index),
        },
        text,
        tab === "review" && findings > 0 && h("span.badge.neutral", {}, String(findings)),
      ),
    ),
  );
}

/**
 * @param {State} state
 * @param {RunState} run
 * @param {Run} detail
 * @param {Commands} commands
 */
function composer({ tasks }, run, detail, commands) {
  /** @type {[string, string][]} */
  const recipients = roster(detail).map(({ name }) => [name, `To ${name}`]);
  return h(
    "form.composer",
    { "aria-label": "Send a message", onsubmit: submitting(commands.send) },
    failure(tasks.message?.error),
    select(
      { "aria-label": "Recipient" },
      [["", "To the team"], ...recipients],
      run.recipient,
      (recipient) => commands.adjust({ recipient }),
    ),
    h("textarea.input", {
      id: "message",
      rows: 1,
      "aria-label": "Message",
      placeholder: "Message",
      value: run.message,
      oninput: withValue((message) => commands.adjust({ message })),
      onkeydown: submitOnControlEnter,
    }),
    button("Send", "submit", { off: tasks.message?.busy }),
  );
}
