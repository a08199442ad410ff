// @ts-check
/** @file What applying a run's change would do to the user's files, and the go-ahead. */
import { h } from "../../dom/h.js";
import { applyAction, count, escapeInvisible, sentence } from "../../state/labels.js";
import { button, checkbox, excerpt, failure, note, pathView } from "../controls.js";
import { diffView } from "../diff.js";
import { paged } from "../lists.js";
import { staleNote } from "./stale.js";
/** @import {Commands} from "../../app/app.js" */
/** @import {ApplyPlan} from "../../net/types.js" */
/** @import {ApplyDialog} from "../../state/types.js" */
/** @import {Content} from "./dialog.js" */

/**
 * @param {ApplyDialog} dialog
 * @param {boolean} busy
 * @param {boolean} canGoOn
 * @param {Commands} commands
 * @returns {Content}
 */
export function applyDialog(dialog, busy, canGoOn, commands) {
  const { commit, chosen, planning, stale, loaded } = dialog;
  const plan = chosen.length > 0 ? loaded.value : undefined;
  const conflicted = !!plan?.conflicts.length;
  const off = busy || planning || !plan || !!plan.refusal;
  return {
    title: "Apply the change",
    dismiss: "Cancel",
    body: [
      stale && staleNote(),
      failure(loaded.error),
      h(
        "div.plan.stack",
        { role: "status" },
        plan ? planView(plan) : h("p.quiet", {}, planning ? "Planning…" : "Choose a file."),
      ),
      filesView(dialog, plan, busy, commands),
      checkbox("Also commit it, under my name", commit, busy, () =>
        commands.planApply({ commit: !commit }),
      ),
      commit && plan?.message && excerpt("The commit’s message", plan.message),
    ],
    actions: [
      conflicted && canGoOn
        ? button("Have the team resolve it", commands.resolveConflicts, {
            look: "solid active",
            off,
            props: { key: plan?.id },
          })
        : button(commit ? "Apply and commit" : "Apply", () => plan && commands.apply(plan), {
            look: "solid active",
            off: off || conflicted || (plan?.changes.length === 0 && !plan.message),
            // A held key must not confirm a plan that has replaced a stale one.
            props: { key: stale ? plan?.id : "first" },
          }),
    ],
  };
}

/** @param {ApplyPlan} plan */
function planView({ refusal, changes, conflicts, folder, notices }) {
  if (refusal) return note("warn", sentence(refusal));
  return [
    conflicts.length > 0
      ? note(
          "bad",
          h("strong", {}, `${count(conflicts.length, "conflict")}. `),
          "You have changed the same lines, so nothing can be applied as it is. ",
          "Leave out what conflicts, or have the team merge your work into theirs.",
        )
      : h(
          "p",
          {},
          h("strong", {}, changes.length ? count(changes.length, "file") : "No file"),
          " will change in ",
          pathView(folder),
          changes.length
            ? ". Your own edits are kept, and you can take it back."
            : ", which has all of this already.",
        ),
    ...notices.map((notice) => note("neutral", sentence(notice))),
  ];
}

/**
 * @param {ApplyDialog} dialog
 * @param {ApplyPlan | undefined} plan
 * @param {boolean} busy
 * @param {Commands} commands
 */
function filesView({ paths, chosen, page, opened }, plan, busy, commands) {
  const ticked = new Set(chosen);
  const conflicts = new Set(plan?.conflicts);
  const changes = new Map(plan?.changes.map((change) => [change.path, change]));
  // A plan also writes paths that the change does not list: a file's old name, the user's new name
  // for one, and what the team took back after an earlier apply. They cannot be chosen alone.
  const listed = new Set(paths);
  const others = [...new Set([...conflicts, ...changes.keys()])].filter(
    (path) => !listed.has(path),
  );
  const { shown, pager } = paged([...others, ...paths], page, (to) =>
    commands.adjustApply({ page: to }),
  );
  /** @param {string} path */
  function row(path) {
    const change = changes.get(path);
    const status = conflicts.has(path)
      ? applyAction("conflict")
      : change && applyAction(change.action);
    const open = opened === path;
    const name = pathView(escapeInvisible(path));
    return h(
      "li",
      { key: path },
      h(
        "div.row",
        {},
        listed.has(path)
          ? checkbox(name, ticked.has(path), busy, () =>
              commands.planApply({
                chosen: paths.filter((each) => ticked.has(each) !== (each === path)),
              }),
            )
          : h("span.check.unlisted", {}, name),
        status && h("span.badge", { class: status.tone }, status.text),
        change &&
          button("Diff", () => commands.adjustApply({ opened: open ? null : path }), {
            look: "plain slim",
            label: `Diff of ${path}`,
            props: { "aria-expanded": open },
          }),
      ),
      open && change && diffView(path, change.diff),
    );
  }
  const all = chosen.length === paths.length;
  return h(
    "fieldset.chosen-files",
    { "aria-label": "Files to apply" },
    (paths.length > 1 || pager) &&
      h(
        "div.row",
        {},
        h("strong.chosen-count", {}, `${chosen.length} of ${count(paths.length, "file")} chosen`),
        h(
          "div.row",
          {},
          chosen.some((path) => conflicts.has(path)) &&
            button(
              "Leave out conflicts",
              () => commands.planApply({ chosen: chosen.filter((path) => !conflicts.has(path)) }),
              { look: "slim", off: busy },
            ),
          button(
            all ? "Choose none" : "Choose all",
            () => commands.planApply({ chosen: all ? [] : paths }),
            {
              look: "slim",
              off: busy,
            },
          ),
        ),
        pager,
      ),
    h("ul.rows.card", {}, shown.map(row)),
  );
}
