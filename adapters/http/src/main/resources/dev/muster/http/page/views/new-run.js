// @ts-check
/** @file The form that starts a run. */
import { h } from "../dom/h.js";
import { runSettings } from "../state/draft.js";
import {
  button,
  failure,
  field,
  note,
  select,
  submitOnControlEnter,
  submitting,
  whenLoaded,
  withValue,
} from "./controls.js";
import { disclosure } from "./lists.js";
import { teamPicker } from "./teams.js";
/** @import {Commands} from "../app/app.js" */
/** @import {Draft, ProjectState, State} from "../state/types.js" */

/** @type {Record<string, [name: string, meaning: string]>} */
export const STRATEGIES = {
  shared: ["Shared worktree", "Everyone works in one, a turn at a time."],
  "orchestrator-isolated": [
    "Orchestrator isolated",
    "The workers share one, and the orchestrator has its own.",
  ],
  "fully-isolated": ["Fully isolated", "Each worker has its own, and their work is merged."],
};

/**
 * @param {State} state
 * @param {ProjectState} project
 * @param {Commands} commands
 */
export function newRunView({ tasks }, project, commands) {
  const { about, draft, teams } = project;
  const wanted = runSettings(project);
  const off = !about.canStart || !wanted || tasks.start?.busy;
  return h(
    "form.sheet",
    { onsubmit: submitting(() => off || commands.start()) },
    h(
      "header",
      {},
      h("h1", {}, draft.report ? "Fix it" : "New run"),
      h(
        "p.quiet",
        {},
        "Give a team a goal. It works until the goal is met, or it can say why not.",
      ),
    ),
    !about.canStart &&
      note(
        "neutral",
        "This server only watches. Its host gave it no agents, so it cannot start a run.",
      ),
    field(
      draft.report ? "What went wrong? (optional)" : "Goal",
      h("textarea.input", {
        id: "goal",
        rows: 3,
        required: !draft.report,
        value: draft.goal,
        placeholder: draft.report ? "" : "Make the failing test pass",
        oninput: withValue((goal) => commands.draft({ goal })),
        onkeydown: submitOnControlEnter,
      }),
    ),
    draft.report && attachment(draft.report, commands),
    h(
      "fieldset",
      { tabindex: -1 },
      h("legend", {}, "Team"),
      whenLoaded(teams, "teams", (listing) => teamPicker(listing, wanted?.team, commands)),
      teams.error && button("Try again", commands.loadTeams, { look: "slim" }),
    ),
    wanted && settings(wanted, commands),
    failure(tasks.start?.error),
    h(
      "div",
      {},
      button(tasks.start?.busy ? "Starting…" : "Start the run", "submit", {
        look: "solid active",
        icon: "play",
        off,
      }),
    ),
  );
}

/**
 * @param {NonNullable<Draft["report"]>} report
 * @param {Commands} commands
 */
const attachment = ({ about, goal }, commands) =>
  h(
    "div.attachment.card",
    {},
    h("div.grow", {}, disclosure(`The team is also given the report on ${about}`, goal)),
    button("Remove", () => commands.draft({ report: null }), {
      look: "plain slim",
      label: "Remove the report",
    }),
  );

/**
 * @param {NonNullable<ReturnType<typeof runSettings>>} wanted
 * @param {Commands} commands
 */
const settings = ({ iterates, maxIterations, worktrees }, commands) =>
  h(
    "div.settings",
    {},
    field(
      "Iteration limit",
      h("input.input", {
        id: "limit",
        type: "number",
        min: 1,
        max: 2 ** 31 - 1,
        required: true,
        disabled: !iterates,
        value: iterates ? maxIterations : "1",
        oninput: withValue((value) => commands.draft({ maxIterations: value })),
      }),
      iterates ? "Rounds of planning, work and judgement." : "This team’s mode has one iteration.",
    ),
    field(
      "Worktree strategy",
      select(
        { id: "worktrees" },
        Object.entries(STRATEGIES).map(([value, [name]]) => [value, name]),
        worktrees,
        (value) => commands.draft({ worktrees: value }),
      ),
      STRATEGIES[worktrees]?.[1],
    ),
  );
