// @ts-check
/** @file Report a bug, and Fix it. The report is shown whole before it goes anywhere. */
import { h } from "../../dom/h.js";
import { button, checkbox, excerpt, field, note, select, whenLoaded } from "../controls.js";
/** @import {Commands} from "../../app/app.js" */
/** @import {Member} from "../../net/types.js" */
/** @import {ReportDialog} from "../../state/types.js" */
/** @import {Content} from "./dialog.js" */

/**
 * @param {ReportDialog} dialog
 * @param {Member[]} members
 * @param {boolean} canStart
 * @param {Commands} commands
 * @returns {Content}
 */
export function reportDialog(dialog, members, canStart, commands) {
  const { member, withText, copied, loaded } = dialog;
  const text = loaded.value ? JSON.stringify(loaded.value.report, null, 2) : "";
  /** @type {[string, string][]} */
  const sessions = members.map(({ name }) => [name, name]);
  return {
    title: "Report a bug",
    body: [
      h(
        "p.quiet",
        {},
        "Nothing is sent anywhere. Copy or save the report for your tracker, or have a team fix the fault.",
      ),
      field(
        "Session",
        select(
          { id: "session", class: "fitted" },
          [...sessions, ["", "All of the run’s"]],
          member,
          (chosen) => commands.showReport(chosen, withText),
        ),
      ),
      checkbox("Include prompts, answers, commands and errors", withText, false, () =>
        commands.showReport(member, !withText),
      ),
      withText && note("warn", "These can hold secrets. Read the report before you share it."),
      h(
        "div.report",
        {},
        whenLoaded(loaded, "the report", () => excerpt("The report", text)),
      ),
    ],
    actions: [
      button(copied ? "Copied" : "Copy", () => commands.copyReport(dialog, text), {
        off: !text,
        props: { "aria-live": "polite" },
      }),
      button("Save", () => commands.saveReport(text), { off: !text }),
      canStart &&
        button("Fix it…", () => commands.fixIt(member, loaded.value?.goal ?? ""), {
          look: "solid active",
          off: !text,
        }),
    ],
  };
}
