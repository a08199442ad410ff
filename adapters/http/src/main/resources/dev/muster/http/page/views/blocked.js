// @ts-check
/** @file What a blocked run's user can do: answer, or allow the edits to its checks. */
import { h } from "../dom/h.js";
import { escapeInvisible } from "../state/labels.js";
import { commentsView } from "./composer.js";
import {
  button,
  failure,
  field,
  pathView,
  submitOnControlEnter,
  submitting,
  withValue,
} from "./controls.js";
import { diffView } from "./diff.js";
/** @import {Commands} from "../app/app.js" */
/** @import {Evidence} from "../net/types.js" */
/** @import {RunState, State} from "../state/types.js" */

/**
 * @param {State} state
 * @param {RunState} run
 * @param {Evidence} evidence
 * @param {Commands} commands
 */
export function blockedView({ tasks }, run, { editsToAllow, conflictMarkers }, commands) {
  const off = tasks["go on"]?.busy;
  const toAllow = editsToAllow.length > 0 || conflictMarkers.length > 0;
  return h(
    "form.blocked.stack",
    { "aria-label": "Answer the team", onsubmit: submitting(() => commands.goOn({})) },
    editsToAllow.map(({ path, diff }) =>
      h(
        "details.change.card",
        { key: path, open: true },
        h("summary", {}, pathView(escapeInvisible(path))),
        diffView(path, diff),
      ),
    ),
    field(
      toAllow ? "What the team should do instead" : "Your answer",
      h("textarea.input", {
        id: "answer",
        rows: 2,
        value: run.message,
        oninput: withValue((message) => commands.adjust({ message })),
        onkeydown: submitOnControlEnter,
      }),
    ),
    commentsView(run, commands),
    failure(tasks["go on"]?.error),
    h(
      "div.row",
      {},
      button("Answer", "submit", { look: "solid active", off }),
      toAllow &&
        button("Allow these edits", () => commands.goOn({ allowTestChanges: true }), { off }),
    ),
  );
}
