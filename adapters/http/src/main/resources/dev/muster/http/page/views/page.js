// @ts-check
/** @file The whole page: its bar, its navigation and what the route names. */
import { canAskToNotify } from "../app/notifications.js";
import { h } from "../dom/h.js";
import { lostLink } from "../state/announcements.js";
import { linkTo } from "../state/route.js";
import { sentence } from "../state/labels.js";
import { badge, button, empty, failure, select } from "./controls.js";
import { dialogView } from "./dialogs/dialog.js";
import { navigation } from "./navigation.js";
import { newRunView } from "./new-run.js";
import { noticesView } from "./notices.js";
import { permissionsView } from "./permissions.js";
import { runView } from "./run.js";
import { signInView } from "./sign-in.js";
import { worktreesView } from "./worktrees.js";
/** @import {Commands} from "../app/app.js" */
/** @import {ProjectState, State} from "../state/types.js" */

/**
 * @param {State} state
 * @param {Commands} commands
 */
export function pageView(state, commands) {
  const { project, run, route } = state;
  if (state.access !== "granted") return signInView(state, commands);
  if (!project) return h("main.sign-in", {}, empty("No project", "The host serves none."));
  const content = run
    ? runView(state, project, run, commands)
    : route.view === "worktrees"
      ? worktreesView(state, project, commands)
      : newRunView(state, project, commands);
  return h(
    "div.frame",
    { class: state.menu && "with-menu" },
    bar(state, project, commands),
    navigation(state, project, commands),
    h(
      "main",
      { tabindex: -1 },
      offline(state, commands),
      permissionsView(state, project, commands),
      noticesView(state, project, commands),
      // What a dialog began may fail after it was closed.
      !state.dialog && failure(state.tasks.dialog?.error),
      h("div.content", { key: JSON.stringify(route), tabindex: -1 }, content),
    ),
    dialogView(state, project, commands),
  );
}

/**
 * @param {State} state
 * @param {ProjectState} project
 * @param {Commands} commands
 */
function bar(state, { about, link }, commands) {
  /** @type {import("../state/labels.js").Status} */
  const status = lostLink(state)
    ? { text: link.state === "gone" ? "Disconnected" : "Reconnecting", tone: "warn" }
    : link.state === "live"
      ? { text: "Live", tone: "good" }
      : { text: "Connecting", tone: "neutral" };
  return h(
    "header.bar",
    {},
    button("Skip to the content", () => document.querySelector("main")?.focus(), { look: "skip" }),
    button("", commands.toggleMenu, {
      look: "plain menu",
      icon: "menu",
      label: "Runs and worktrees",
      props: { "aria-expanded": state.menu, "aria-controls": "navigation" },
    }),
    h("img", { src: "icon.svg", alt: "", width: 22, height: 22 }),
    h("strong", {}, "Muster"),
    state.projects.length > 1
      ? select(
          { "aria-label": "Project" },
          state.projects.map(({ id, name }) => [id, name]),
          about.id,
          (id) => (location.hash = linkTo({}, { project: id })),
        )
      : h("span.quiet.clip", { title: about.folder }, about.name),
    h(
      "span.link.row",
      {},
      canAskToNotify() &&
        button("", commands.askToNotify, {
          look: "plain",
          icon: "bell",
          label: "Notify me when a run ends or needs me",
        }),
      badge(status),
    ),
  );
}

/**
 * @param {State} state
 * @param {Commands} commands
 */
function offline(state, commands) {
  const link = lostLink(state);
  return (
    link &&
    h(
      "div.offline.warn.row",
      {},
      h(
        "p.grow",
        {},
        h("strong", {}, "The connection is lost. "),
        link.reason ? sentence(link.reason) : "The page will catch up when the server is back.",
      ),
      button("Try now", commands.reconnect, { look: "slim" }),
    )
  );
}
