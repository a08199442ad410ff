// @ts-check
/** @file The Overlaps chip, and the list of all worktrees, whoever made them. */
import { h } from "../dom/h.js";
import { overlapsOf } from "../state/overlaps.js";
import { count, headline } from "../state/labels.js";
import { linkTo } from "../state/route.js";
import { badge, empty, note, pathView, whenLoaded } from "./controls.js";
import { icon } from "./icons.js";
/** @import {Commands} from "../app/app.js" */
/** @import {Collisions} from "../net/types.js" */
/** @import {ProjectState, State} from "../state/types.js" */

/**
 * Nothing, if the worktree is known to be clear.
 * @param {Collisions | null} report
 * @param {string} worktree
 * @param {string} title what to call it
 * @param {Commands} commands
 */
export function overlapsChip(report, worktree, title, commands) {
  const { files, hot, unknown } = overlapsOf(report, worktree);
  if (files === 0 && unknown.length === 0) return false;
  const text = files
    ? `Overlaps: ${count(files, "file")}${hot ? ", would conflict" : ""}`
    : "Overlaps unknown";
  return h(
    "button.badge",
    {
      type: "button",
      class: hot ? "bad" : files ? "warn" : "neutral",
      "aria-haspopup": "dialog",
      "aria-label": `${text} (${title})`,
      onclick: () => commands.show({ kind: "overlaps", worktree, title }),
    },
    icon("overlap"),
    text,
  );
}

/**
 * @param {State} state
 * @param {ProjectState} project
 * @param {Commands} commands
 */
export function worktreesView({ route }, { collisions, runs }, commands) {
  /** @param {string} name */
  function item(name) {
    const { path, branch, run } = collisions?.worktrees.find((each) => each.name === name) ?? {};
    const goal = runs.value?.runs.find(({ id }) => id === run)?.goal;
    return h(
      "li.worktree.row",
      { key: name },
      h(
        "div.grow.lead",
        {},
        h("strong", {}, name),
        run &&
          h(
            "p.small",
            {},
            "Run: ",
            h("a", { href: linkTo(route, { run }) }, headline(goal ?? run)),
          ),
        path && h("p.branch", {}, icon("branch"), h("code", {}, branch ?? "No branch")),
        path && h("p.quiet", {}, pathView(path)),
      ),
      overlapsChip(collisions, name, name, commands) || badge({ text: "Clear", tone: "good" }),
    );
  }
  return h(
    "div.sheet",
    {},
    h(
      "header",
      {},
      h("h1", {}, "Worktrees"),
      h(
        "p.quiet",
        {},
        "The radar compares every worktree of the project, uncommitted work included.",
      ),
    ),
    whenLoaded({ value: collisions ?? undefined }, "worktrees", ({ sessions, unknown }) => [
      sessions.length > 0
        ? h("ul.rows.card", {}, sessions.map(item))
        : empty("No worktree is watched"),
      ...unknown
        .filter((each) => each.sessions.length === 0)
        .map(({ reason }) => note("warn", reason)),
    ]),
  );
}
