// @ts-check
/** @file The permission requests that wait, of every run. They never take the focus. */
import { h } from "../dom/h.js";
import { escapeInvisible } from "../state/labels.js";
import { linkTo } from "../state/route.js";
import { button, failure } from "./controls.js";
import { icon } from "./icons.js";
import { requestView } from "./request.js";
/** @import {Commands} from "../app/app.js" */
/** @import {Permission} from "../net/types.js" */
/** @import {ProjectState, State} from "../state/types.js" */

const MOST_SHOWN = 20;

/** @type {Record<string, string>} */
const ACTIONS = {
  read: "read",
  edit: "edit",
  execute: "run a command",
  fetch: "fetch from the network",
};

/**
 * @param {State} state
 * @param {ProjectState} project
 * @param {Commands} commands
 */
export function permissionsView(state, { permissions }, commands) {
  const more = permissions.length - MOST_SHOWN;
  return (
    permissions.length > 0 &&
    h(
      "section.permissions.warn",
      { "aria-label": "Permission requests", tabindex: -1 },
      permissions.slice(0, MOST_SHOWN).map((request) => prompt(request, state, commands)),
      more > 0 && h("p.permission", {}, `${more} more wait behind these.`),
    )
  );
}

/**
 * @param {Permission} request
 * @param {State} state
 * @param {Commands} commands
 */
function prompt({ id, run, member, call }, { route, tasks }, commands) {
  const task = tasks[`answer ${id}`];
  const title = escapeInvisible(call.title);
  /**
   * @param {string} text
   * @param {boolean} allow
   */
  const answer = (text, allow) =>
    button(text, () => commands.answer(id, allow), {
      look: allow ? "solid active" : "",
      label: `${text} ${member}: ${title}`,
      off: task?.busy,
    });
  return h(
    "div.permission",
    { key: id, role: "group", "aria-label": `${member} asks permission` },
    h(
      "div.asked",
      {},
      icon("lock"),
      h(
        "p.grow",
        {},
        h("strong", {}, member),
        ` asks to ${ACTIONS[call.kind] ?? "use a tool"}: `,
        h("strong", {}, title),
        run !== null &&
          run !== route.run &&
          h("span", {}, " (", h("a", { href: linkTo(route, { run }) }, "see its run"), ")"),
      ),
    ),
    h("div.asked-for", {}, requestView(call), failure(task?.error)),
    h("div.row", {}, answer("Deny", false), answer("Allow", true)),
  );
}
