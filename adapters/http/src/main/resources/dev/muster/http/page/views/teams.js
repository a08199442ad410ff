// @ts-check
/** @file The team picker. */
import { h } from "../dom/h.js";
import { roster } from "../state/roster.js";
import { humanize } from "../state/labels.js";
import { button } from "./controls.js";
import { collapsibleList } from "./lists.js";
/** @import {Commands} from "../app/app.js" */
/** @import {Team, Teams} from "../net/types.js" */

/** @type {Record<string, string>} */
const SOURCES = { "built-in": "Built in", user: "Yours", repo: "Repository" };

/**
 * @param {Teams} listing
 * @param {Team | undefined} chosen
 * @param {Commands} commands
 */
export const teamPicker = ({ teams, problems }, chosen, commands) => [
  h(
    "ul.teams.card",
    {},
    teams.map((team) => choice(team, team === chosen, commands)),
  ),
  collapsibleList(
    "Problems in team files",
    problems.map(({ path, message }) => `${path}: ${message}`),
  ),
];

/**
 * @param {Team} team
 * @param {boolean} checked
 * @param {Commands} commands
 */
const choice = (team, checked, commands) =>
  h(
    "li.team",
    { key: team.name, class: checked && "chosen" },
    h(
      "label.grow",
      {},
      h("input", {
        type: "radio",
        name: "team",
        checked,
        onchange: () => commands.draft({ team: team.name, maxIterations: null, worktrees: null }),
      }),
      h(
        "span.grow",
        {},
        h(
          "span.row",
          {},
          h("strong", {}, team.name),
          h("span.badge.neutral", {}, SOURCES[team.source] ?? team.source),
        ),
        h(
          "span.quiet.small.clamp",
          {},
          `${humanize(team.mode)} mode · ${roster(team)
            .map(({ name }) => name)
            .join(", ")}`,
        ),
      ),
    ),
    team.deletable &&
      button("Delete", () => commands.show({ kind: "delete", team }), {
        look: "plain slim",
        icon: "trash",
        label: `Delete ${team.name}`,
      }),
  );
