// @ts-check
/** @file What the user can do through a dialog. */
import { messageOf, path } from "../net/client.js";
import { fixItGoal } from "../state/draft.js";
import { linkTo } from "../state/route.js";
import { count, humanize, sentence } from "../state/labels.js";
/** @import {Client} from "../net/client.js" */
/** @import * as Api from "../net/types.js" */
/** @import {Dialog, HistoryDialog, ReportDialog, RewindDialog} from "../state/types.js" */
/** @import {Feeds} from "./feeds.js" */
/** @import {Store} from "./store.js" */

const HISTORY_PAGE = 100;

/**
 * @param {Store} store
 * @param {Client} api
 * @param {Feeds} feeds
 */
export function dialogCommands({ state, dispatch, attempt }, api, feeds) {
  /** @param {Dialog | null} dialog */
  const show = (dialog) => dispatch({ type: "dialog", dialog });

  /**
   * Does nothing if the user has closed or changed the dialog meanwhile.
   * @param {Dialog} dialog
   * @param {Dialog | null} next
   */
  const replace = (dialog, next) => state().dialog === dialog && show(next);

  /**
   * @param {HistoryDialog | ReportDialog | RewindDialog} dialog
   * @param {Promise<any>} content
   */
  async function showLoading(dialog, content) {
    show(dialog);
    const loaded = await content.then(
      (value) => ({ value }),
      (error) => ({ error: messageOf(error) }),
    );
    replace(dialog, { ...dialog, loaded });
  }

  /**
   * @param {string} route under the project's
   * @param {object} body
   */
  const post = (route, body) => api.call("POST", feeds.project()?.route + route, body);

  /** @param {string} route under the run's */
  const read = (route) => api.call("GET", feeds.run()?.route + route);

  return {
    show,

    showRewindRun() {
      const iteration = state().run?.detail.value?.iteration ?? 1;
      show({ kind: "rewind run", iteration, instruction: "" });
    },

    /** @param {Api.Team} team */
    deleteTeam: ({ source, name }) =>
      attempt("dialog", async () => {
        const project = feeds.project();
        await api
          .call("DELETE", project?.route + path`/teams/${source}/${name}`)
          .finally(() => project?.teams());
        if (state().dialog?.kind === "delete") show(null);
      }),

    /**
     * @param {string} member
     * @param {string} session
     * @param {number[]} trail the `before` of each page after the newest, down to the one to show
     */
    showHistory(member, session, trail) {
      const before = trail.length ? `&before=${trail.at(-1)}` : "";
      const page = read(path`/sessions/${session}/history?limit=${HISTORY_PAGE}` + before);
      showLoading({ kind: "history", member, session, trail, loaded: {} }, page);
    },

    /**
     * @param {Api.Checkpoint | null} checkpoint null to take back the last rewind
     * @param {string} scope
     */
    planRewind(checkpoint, scope) {
      const plan = checkpoint
        ? post("/rewind-plans", { checkpoint: checkpoint.id, scope })
        : post("/redo-plans", { run: state().run?.id });
      showLoading({ kind: "rewind", checkpoint, scope, stale: false, loaded: {} }, plan);
    },

    /** @param {string} checkpoint that an apply saved */
    planTakeBack: (checkpoint) =>
      showLoading(
        {
          kind: "rewind",
          checkpoint: null,
          scope: "code",
          ofApply: true,
          stale: false,
          loaded: {},
        },
        post("/rewind-plans", { checkpoint, scope: "code" }),
      ),

    /**
     * @param {RewindDialog} dialog
     * @param {Api.RewindPlan} plan the one that the user has seen
     */
    rewind: (dialog, plan) =>
      attempt("dialog", async () => {
        const run = feeds.run();
        /** @type {Api.Rewind} */
        const result = await post("/rewinds", { plan: plan.id, force: plan.conflicts.length > 0 });
        run?.checkpoints();
        if (result.outcome === "stale" || result.outcome === "conflict") {
          replace(dialog, { ...dialog, stale: true, loaded: { value: result.plan } });
        } else if (result.outcome === "applied" || result.outcome === "partial") {
          const files = count(
            new Set([...plan.changes.map((each) => each.path), ...plan.conflicts]).size,
            "file",
          );
          const what = plan.movesConversation ? `${files} and the conversation` : files;
          const verb = dialog.ofApply
            ? "Took back"
            : dialog.checkpoint
              ? "Rewound"
              : "Undid the rewind of";
          const done = `${verb} ${what}`;
          const partly = result.outcome === "partial";
          const rewound = partly
            ? `${done}, but the folder is only partly as it was. ${sentence(result.reason)}`
            : `${done}.`;
          const values = dialog.ofApply
            ? { applied: { text: rewound, saved: null, commit: null, iteration: 0 } }
            : { rewound, partly };
          dispatch({ type: "run", id: run?.id ?? "", values });
          replace(dialog, null);
        } else {
          throw new Error(`${humanize(result.outcome)}. ${sentence(result.reason)}`);
        }
      }),

    /**
     * @param {string} member empty for the whole run
     * @param {boolean} withText
     */
    showReport(member, withText) {
      const report = read(
        path`/diagnostics?text=${withText}` + (member && path`&member=${member}`),
      );
      showLoading({ kind: "report", member, withText, copied: false, loaded: {} }, report);
    },

    /**
     * @param {ReportDialog} dialog
     * @param {string} text
     */
    copyReport: (dialog, text) =>
      attempt("dialog", async () => {
        try {
          await navigator.clipboard.writeText(text);
        } catch {
          throw new Error("The browser did not allow copying. Select the text, or save it.");
        }
        replace(dialog, { ...dialog, copied: true });
      }),

    /** @param {string} text */
    saveReport(text) {
      const link = document.createElement("a");
      link.href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
      link.download = `muster-report-${state().run?.id}.json`;
      link.click();
      URL.revokeObjectURL(link.href);
    },

    /**
     * Leads to the form for a new run, so that the user chooses the team and starts it.
     * @param {string} member empty for the whole run
     * @param {string} report as a goal
     */
    fixIt(member, report) {
      const { run, route } = state();
      if (!run) return;
      const goal = fixItGoal(run, member);
      dispatch({ type: "drafted", values: { goal, report: { run: run.id, goal: report } } });
      location.hash = linkTo(route, {});
    },
  };
}
