// @ts-check
/** @file What the user can do on the page itself. */
import { messageOf, path, statusOf } from "../net/client.js";
import { runSettings } from "../state/draft.js";
import { BLANK_DRAFT } from "../state/fold.js";
import { sentence } from "../state/labels.js";
import { linkTo } from "../state/route.js";
/** @import {Client} from "../net/client.js" */
/** @import {Draft, ProjectState, RewindRunDialog, RunState, Tab} from "../state/types.js" */
/** @import {Feeds} from "./feeds.js" */
/** @import {Store} from "./store.js" */

/**
 * @param {Store} store
 * @param {Client} api
 * @param {Feeds} feeds
 */
export function pageCommands(store, api, feeds) {
  const { state, dispatch, attempt } = store;
  /** @param {Partial<Draft>} values */
  const draft = (values) => dispatch({ type: "drafted", values });

  /** @param {Partial<RunState>} values */
  const adjust = (values) => dispatch({ type: "run", id: state().run?.id ?? "", values });

  /** @param {Partial<ProjectState>} values */
  const adjustProject = (values) =>
    dispatch({ type: "project", id: state().project?.about.id ?? "", values });

  /**
   * @param {string} action a route under the run's
   * @param {object} [body]
   */
  async function tellRun(action, body) {
    const run = feeds.run();
    await api.call("POST", `${run?.route}/${action}`, body).finally(() => run?.detail());
  }

  return {
    draft,
    adjust,
    reconnect: () => feeds.sync(true),
    loadTeams: () => feeds.project()?.teams(),
    toggleMenu: () => dispatch({ type: "menu", open: !state().menu }),
    closeMenu: () => dispatch({ type: "menu", open: false }),

    /** Either answer takes the button away, which needs the page drawn again. */
    askToNotify: () => attempt("notify", () => Notification.requestPermission()),

    /** @param {string} id */
    dismissNotice: (id) =>
      adjustProject({ notices: state().project?.notices.filter((each) => each.id !== id) }),

    /** @param {Tab} tab */
    showTab(tab) {
      adjust({ tab, page: 0, rewound: "" });
      if (tab === "changes") feeds.run()?.shownChange();
      if (tab === "checkpoints") feeds.run()?.checkpoints();
      if (tab === "review") feeds.run()?.reviews();
    },

    start: () =>
      attempt("start", async () => {
        const { project, route } = state();
        const wanted = project && runSettings(project);
        if (!wanted) return;
        const run = await api.call("POST", `${feeds.project()?.route}/runs`, {
          team: wanted.team.name,
          goal: wanted.goal,
          worktrees: wanted.worktrees,
          start: wanted.start,
          withUncommitted: wanted.withUncommitted,
          maxIterations: wanted.iterates ? Number(wanted.maxIterations) : undefined,
        });
        draft({ ...BLANK_DRAFT, team: wanted.team.name });
        if (state().route === route) location.hash = linkTo(route, { run: run.id });
      }),

    pause: () => attempt("run", () => tellRun("pause")),
    resume: () => attempt("run", () => tellRun("resume")),
    cancel: () =>
      attempt("dialog", () =>
        tellRun("cancel").then(() => dispatch({ type: "dialog", dialog: null })),
      ),

    /** @param {string} member */
    stop: (member) => attempt(`stop ${member}`, () => tellRun(path`members/${member}/stop`)),

    send: () =>
      attempt("message", async () => {
        const { message = "", recipient } = state().run ?? {};
        if (!message.trim()) return;
        await tellRun("messages", { text: message, member: recipient || undefined });
        // What was typed meanwhile stays.
        const now = state().run?.message ?? "";
        if (now.startsWith(message)) adjust({ message: now.slice(message.length) });
      }),

    /** @param {RewindRunDialog} dialog */
    rewindRun: ({ iteration, instruction }) =>
      attempt("dialog", async () => {
        await tellRun("rewind", { iteration, instruction });
        adjust({ tab: null, iteration: null, comments: [] });
        dispatch({ type: "dialog", dialog: null });
      }),

    /**
     * @param {string} id
     * @param {boolean} allow
     */
    answer: (id, allow) =>
      attempt(`answer ${id}`, async () => {
        const { permissions = [], answers = {} } = state().project ?? {};
        const waiting = Object.entries(answers).filter(([key]) =>
          permissions.some((request) => request.id === key),
        );
        const how = allow ? "allowed" : "denied";
        adjustProject({ answers: { ...Object.fromEntries(waiting), [id]: how } });
        await api
          .call("POST", feeds.project()?.route + path`/permissions/${id}`, { allow })
          .catch((error) => {
            if (statusOf(error) !== 404) throw error;
            // The request leaves the page, and would take a failure with it.
            const others = state().project?.notices.filter((each) => each.id !== id) ?? [];
            const text = sentence(messageOf(error));
            adjustProject({
              notices: [
                ...others,
                { id, tone: "warn", title: "Your answer came too late", text, run: null },
              ],
            });
          });
      }),
  };
}
