// @ts-check
/** @file A session's stored conversation, a page at a time. */
import { h } from "../../dom/h.js";
import { humanize, turnOutcome } from "../../state/labels.js";
import { badge, button, empty, excerpt, whenLoaded } from "../controls.js";
import { markdown } from "../markdown.js";
/** @import {Commands} from "../../app/app.js" */
/** @import {Message} from "../../net/types.js" */
/** @import {HistoryDialog} from "../../state/types.js" */
/** @import {Content} from "./dialog.js" */

/**
 * @param {HistoryDialog} dialog
 * @param {Commands} commands
 * @returns {Content}
 */
export function historyDialog({ member, session, trail, loaded }, commands) {
  const older = loaded.value?.older ?? null;
  return {
    title: `History of ${member}`,
    body: whenLoaded(loaded, "the history", ({ messages }) =>
      messages.length > 0
        ? h("ol.stack", {}, messages.map(messageView))
        : empty("The conversation is empty"),
    ),
    actions: [
      button("Older", () => commands.showHistory(member, session, [...trail, older ?? 0]), {
        repeats: true,
        off: older === null,
      }),
      button("Newer", () => commands.showHistory(member, session, trail.slice(0, -1)), {
        repeats: true,
        off: trail.length === 0,
      }),
    ],
  };
}

/** @param {Message} message */
function messageView({ role, text, outcome }) {
  const who = role === "user" ? "Prompt" : humanize(role);
  return h(
    "li.message",
    {},
    h("div.row", {}, h("h3.small", {}, who), outcome && badge(turnOutcome(outcome))),
    role === "agent" ? markdown(text) : excerpt(who, text),
  );
}
