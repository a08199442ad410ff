// @ts-check
/** @file Taking a whole run back to the start of an iteration. */
import { h } from "../../dom/h.js";
import { button, field, select, withValue } from "../controls.js";
/** @import {Commands} from "../../app/app.js" */
/** @import {RewindRunDialog} from "../../state/types.js" */
/** @import {Content} from "./dialog.js" */

/**
 * @param {RewindRunDialog} dialog
 * @param {number} latest the run's iteration
 * @param {boolean} busy
 * @param {Commands} commands
 * @returns {Content}
 */
export const rewindRunDialog = (dialog, latest, busy, commands) => ({
  title: "Rewind the run",
  small: true,
  dismiss: "Cancel",
  body: [
    h("p", {}, "Every member’s files and conversation go back, and the team works on from there."),
    field(
      "To the start of",
      select(
        { id: "iteration" },
        Array.from({ length: latest }, (_, at) => [String(at + 1), `Iteration ${at + 1}`]),
        String(dialog.iteration),
        (chosen) => commands.show({ ...dialog, iteration: Number(chosen) }),
      ),
    ),
    field(
      "What to do differently (optional)",
      h("textarea.input", {
        id: "instruction",
        rows: 2,
        value: dialog.instruction,
        oninput: withValue((instruction) => commands.show({ ...dialog, instruction })),
      }),
    ),
  ],
  actions: [
    button("Rewind and go on", () => commands.rewindRun(dialog), {
      look: "solid active",
      off: busy,
    }),
  ],
});
