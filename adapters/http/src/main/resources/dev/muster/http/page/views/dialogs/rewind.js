// @ts-check
/** @file What a rewind would do, with its diffs, and the go-ahead. */
import { h, memoized } from "../../dom/h.js";
import { count, humanize, sentence } from "../../state/labels.js";
import { button, excerpt, note, pathView, whenLoaded } from "../controls.js";
import { diffView } from "../diff.js";
import { collapsibleList } from "../lists.js";
import { clockText } from "../time.js";
import { staleNote } from "./stale.js";
/** @import {Commands} from "../../app/app.js" */
/** @import {Checkpoint, RewindPlan} from "../../net/types.js" */
/** @import {RewindDialog} from "../../state/types.js" */
/** @import {Content} from "./dialog.js" */

const OPEN_DIFFS = 5;
const MOST_DIFFS = 1000;

/**
 * @param {RewindDialog} dialog
 * @param {string | null} commit that the last apply made
 * @param {boolean} busy
 * @param {Commands} commands
 * @returns {Content}
 */
export function rewindDialog(dialog, commit, busy, commands) {
  const { checkpoint, scope, ofApply, stale, loaded } = dialog;
  const plan = loaded.value;
  const forced = !!plan?.conflicts.length;
  const possible =
    plan && !plan.refusal && (forced || plan.changes.length > 0 || plan.movesConversation);
  const verb = ofApply ? "Take it back" : checkpoint ? "Rewind" : "Undo the rewind";
  return {
    title: ofApply
      ? "Take back what was applied"
      : checkpoint
        ? `Rewind ${checkpoint.member ?? "the team’s files"} to ${clockText(checkpoint.at)}`
        : `Undo the last rewind${plan?.member ? ` of ${plan.member}` : ""}`,
    dismiss: "Cancel",
    body: [
      checkpoint && scopes(checkpoint, scope, busy, commands),
      stale && staleNote(),
      plan && !plan.refusal && h("p.quiet.small", {}, "In ", pathView(plan.folder)),
      ofApply
        ? commit && note("neutral", `Only files go back. The commit ${commit.slice(0, 7)} stays.`)
        : plan &&
          !plan.refusal &&
          h(
            "p",
            {},
            `The conversation ${plan.movesConversation ? "moves too" : "stays"}. The run and its branch stay where they are.`,
          ),
      ...whenLoaded(loaded, "the plan", planView),
    ],
    // A held key must not confirm a plan that has replaced a stale one.
    actions: [
      button(
        forced ? `Overwrite and ${verb.toLowerCase()}` : verb,
        () => plan && commands.rewind(dialog, plan),
        {
          look: forced ? "solid bad" : "solid active",
          off: busy || !possible,
          props: { key: plan?.id },
        },
      ),
    ],
  };
}

/**
 * @param {Checkpoint} checkpoint
 * @param {string} chosen
 * @param {boolean} busy
 * @param {Commands} commands
 */
function scopes(checkpoint, chosen, busy, commands) {
  /**
   * @param {string} scope
   * @param {string} text
   * @param {boolean} possible
   */
  const choice = (scope, text, possible) =>
    h(
      "label.check",
      {},
      h("input", {
        type: "radio",
        name: "scope",
        checked: scope === chosen,
        disabled: busy || !possible,
        onchange: () => commands.planRewind(checkpoint, scope),
      }),
      text,
    );
  return h(
    "fieldset",
    {},
    h("legend", {}, "Take back"),
    h(
      "div.choices",
      {},
      choice("both", "Files and conversation", checkpoint.canCode && checkpoint.canConversation),
      choice("code", "Files", checkpoint.canCode),
      choice("conversation", "Conversation", checkpoint.canConversation),
    ),
  );
}

const planView = memoized((/** @type {RewindPlan} */ plan) => {
  if (plan.refusal) return note("warn", sentence(plan.refusal));
  const { changes, conflicts } = plan;
  const unreported = new Set(plan.unreported);
  const others = changes.filter(({ conflict }) => !conflict).length;
  const noun = conflicts.length > 0 ? "other file" : "file";
  return h(
    "div.stack",
    {},
    conflicts.length > 0 &&
      note(
        "bad",
        h(
          "p",
          {},
          h("strong", {}, `${count(conflicts.length, "conflict")}. `),
          "Someone else changed these too. Going on overwrites that.",
        ),
        excerpt("Conflicts", conflicts.join("\n")),
      ),
    h("strong", {}, `${others > 0 ? count(others, noun) : `No ${noun}`} will change.`),
    plan.shortfall &&
      note("warn", `The folder will be only partly as it was. ${sentence(plan.shortfall)}`),
    plan.notices.map((notice) => note("neutral", sentence(notice))),
    changes
      .slice(0, MOST_DIFFS)
      .map(({ path, action, diff, conflict }, index) =>
        h(
          "details.change.card",
          { key: path, open: index < OPEN_DIFFS },
          h(
            "summary",
            {},
            h("span.grow", {}, pathView(path)),
            conflict && h("span.badge.bad", {}, "Conflict"),
            unreported.has(path) && h("span.badge.warn", {}, "Not reported by the agent"),
            h("span.badge", { class: action === "delete" ? "bad" : "neutral" }, humanize(action)),
          ),
          diffView(path, diff),
        ),
      ),
    collapsibleList(
      "More files that will change",
      changes.slice(MOST_DIFFS).map(({ path, action }) => `${path} (${action})`),
    ),
    collapsibleList(
      "Not covered, and left as they are",
      plan.uncovered.map(({ path, why }) => `${path} (${humanize(why)})`),
    ),
  );
});
