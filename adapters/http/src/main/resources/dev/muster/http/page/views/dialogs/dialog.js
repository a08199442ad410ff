// @ts-check
/** @file The page's one modal dialog. The browser traps the focus in it, and gives it back. */
import { h } from "../../dom/h.js";
import { roster } from "../../state/roster.js";
import { button, failure } from "../controls.js";
import { applyDialog } from "./apply.js";
import { cancelDialog, deleteDialog } from "./confirm.js";
import { historyDialog } from "./history.js";
import { overlapsDialog } from "./overlaps.js";
import { reportDialog } from "./report.js";
import { rewindRunDialog } from "./rewind-run.js";
import { rewindDialog } from "./rewind.js";
/** @import {Commands} from "../../app/app.js" */
/** @import {Child} from "../../dom/h.js" */
/** @import {Dialog, ProjectState, State} from "../../state/types.js" */

/** @typedef {{title: string, body: Child[], actions?: Child[], dismiss?: string, small?: boolean}} Content */

/**
 * @param {State} state
 * @param {ProjectState} project
 * @param {Commands} commands
 */
export function dialogView(state, project, commands) {
  const content = state.dialog && contentOf(state.dialog, state, project, commands);
  const close = () => commands.show(null);
  return h(
    "dialog",
    {
      class: content?.small && "brief",
      "aria-labelledby": content && "dialog-title",
      oncancel: close,
      // A browser may close it with no `cancel`.
      onclose: content && (() => document.querySelector("dialog[open]") || close()),
      afterUpdate: (/** @type {HTMLDialogElement} */ element) => {
        if (content && !element.open) element.showModal();
        if (!content && element.open) element.close();
      },
    },
    content &&
      h(
        "div.dialog",
        { tabindex: -1 },
        h("h2", { id: "dialog-title" }, content.title),
        h("div.body.stack", {}, content.body),
        failure(state.tasks.dialog?.error),
        // The focus starts on the harmless button.
        h(
          "footer.row",
          {},
          button(content.dismiss ?? "Close", close, { props: { autofocus: true } }),
          content.actions ?? [],
        ),
      ),
  );
}

/**
 * @param {Dialog} dialog
 * @param {State} state
 * @param {ProjectState} project
 * @param {Commands} commands
 * @returns {Content}
 */
function contentOf(dialog, state, project, commands) {
  const busy = !!state.tasks.dialog?.busy;
  const detail = state.run?.detail.value;
  const members = detail ? roster(detail) : [];
  switch (dialog.kind) {
    case "delete":
      return deleteDialog(dialog, busy, commands);
    case "cancel":
      return cancelDialog(busy, commands);
    case "overlaps":
      return overlapsDialog(dialog, project.collisions, members);
    case "history":
      return historyDialog(dialog, commands);
    case "rewind":
      return rewindDialog(dialog, state.run?.applied?.commit ?? null, busy, commands);
    case "rewind run":
      return rewindRunDialog(dialog, detail?.iteration ?? 1, busy, commands);
    case "apply":
      return applyDialog(dialog, busy, project.about.canStart, commands);
    case "report":
      return reportDialog(dialog, members, project.about.canStart, commands);
  }
}
