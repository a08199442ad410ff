// @ts-check
/** @file The form that starts a run. */
import { h } from "../dom/h.js";
import { runSettings } from "../state/draft.js";
import { linkTo } from "../state/route.js";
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

/** @type {Record<string, [name: string, meaning: string]>} */
const STARTS = {
  head: ["The last commit", "What you have not committed is left out."],
  uncommitted: ["My uncommitted work", "The team gets a copy. Your files stay as they are."],
  ref: ["A branch, tag or commit", "Your checkout stays where it is."],
};

/**
 * @param {State} state
 * @param {ProjectState} project
 * @param {Commands} commands
 */
export function newRunView({ tasks, route }, project, commands) {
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
      "Goal",
      h("textarea.input", {
        id: "goal",
        rows: draft.report ? 5 : 3,
        required: true,
        value: draft.goal,
        placeholder: "Make the failing test pass",
        oninput: withValue((goal) => commands.draft({ goal })),
        onkeydown: submitOnControlEnter,
      }),
    ),
    draft.report && attachment(draft.report, route, commands),
    h(
      "fieldset",
      { tabindex: -1 },
      h("legend", {}, "Team"),
      whenLoaded(teams, "teams", (listing) => teamPicker(listing, wanted?.team, commands)),
      teams.error && button("Try again", commands.loadTeams, { look: "slim" }),
    ),
    startingPoint(draft, commands),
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
 * @param {State["route"]} route
 * @param {Commands} commands
 */
const attachment = ({ run, goal }, route, commands) =>
  h(
    "div.attachment.card",
    {},
    h(
      "div.grow",
      {},
      h(
        "p.small",
        {},
        "The team is also given a report on ",
        h("a", { href: linkTo(route, { run }) }, `run ${run}`),
        ".",
      ),
      disclosure("The report", goal),
    ),
    button("Remove", () => commands.draft({ report: null }), {
      look: "plain slim",
      label: "Remove the report",
    }),
  );

/**
 * @param {Draft} draft
 * @param {Commands} commands
 */
const startingPoint = ({ from, ref }, commands) =>
  h(
    "div.settings",
    {},
    field(
      "Start from",
      select(
        { id: "from" },
        Object.entries(STARTS).map(([value, [name]]) => [value, name]),
        from,
        (value) => commands.draft({ from: value }),
      ),
      STARTS[from]?.[1],
    ),
    from === "ref" &&
      field(
        "Branch, tag or commit",
        h("input.input", {
          id: "ref",
          required: true,
          spellcheck: "false",
          autocapitalize: "off",
          value: ref,
          oninput: withValue((value) => commands.draft({ ref: value })),
        }),
      ),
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
