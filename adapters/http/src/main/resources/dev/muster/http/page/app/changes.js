// @ts-check
/** @file What the user can do with a run's work: read it, comment, apply it, and go on from it. */
import { focusSoon } from "../dom/focus.js";
import { messageOf } from "../net/client.js";
import { BLANK_DRAFT } from "../state/fold.js";
import { count, humanize, sentence } from "../state/labels.js";
import { linkTo } from "../state/route.js";
/** @import {Client} from "../net/client.js" */
/** @import * as Api from "../net/types.js" */
/** @import {ApplyDialog, RunState} from "../state/types.js" */
/** @import {Feeds} from "./feeds.js" */
/** @import {Store} from "./store.js" */

/** @typedef {Omit<Api.LineComment, "text">} Place */

/** @param {Place} one */
const isAt = (one) => (/** @type {Place} */ other) =>
  one.path === other.path && one.line === other.line && one.removed === other.removed;

/**
 * @param {Store} store
 * @param {Client} api
 * @param {Feeds} feeds
 */
export function changeCommands({ state, dispatch, attempt }, api, feeds) {
  /** Counts the plans asked for, so that only the latest is shown. */
  let plans = 0;

  /**
   * @param {Partial<RunState>} values
   * @param {string} [id] of the run that they are for, if another may be shown by now
   */
  const adjust = (values, id = state().run?.id ?? "") => dispatch({ type: "run", id, values });

  /**
   * @param {string} action a route under the run's
   * @param {object} body
   */
  const post = (action, body) => api.call("POST", `${feeds.run()?.route}/${action}`, body);

  /** @param {Partial<ApplyDialog>} values */
  function adjustApply(values) {
    const { dialog } = state();
    if (dialog?.kind === "apply") dispatch({ type: "dialog", dialog: { ...dialog, ...values } });
  }

  /** @param {Partial<ApplyDialog>} choice */
  async function planApply(choice) {
    const mine = ++plans;
    adjustApply({ ...choice, planning: true, stale: false });
    const { dialog, run } = state();
    if (dialog?.kind !== "apply") return;
    const { chosen, paths, commit } = dialog;
    if (chosen.length === 0) return adjustApply({ planning: false, loaded: {} });
    const files = chosen.length < paths.length ? chosen : undefined;
    const loaded = await post("apply-plans", {
      files,
      commit,
      iteration: run?.iteration ?? undefined,
    }).then(
      (value) => ({ value }),
      (error) => ({ error: messageOf(error) }),
    );
    if (mine === plans) adjustApply({ planning: false, loaded });
  }

  /** @param {object} body */
  async function goOn(body) {
    const run = feeds.run();
    await post("go-on", body).finally(() => void run?.detail());
    adjust({ tab: null, iteration: null, page: 0, review: null }, run?.id);
  }

  return {
    adjustApply,
    planApply,

    /** @param {number | null} iteration */
    showIteration(iteration) {
      adjust({ iteration, page: 0 });
      feeds.run()?.change();
    },

    /**
     * @param {string} path
     * @param {number} lines none to close it
     */
    showFile(path, lines) {
      const { opened, diffs } = state().run ?? {};
      // Opening it again is the way to try again.
      const read = new Map([...(diffs ?? [])].filter(([, { error }]) => !error));
      adjust({ opened: new Map(opened).set(path, lines), diffs: read });
    },

    /** @param {string} path */
    loadDiff: (path) => feeds.run()?.diff(path),

    /**
     * @param {Place} place
     * @param {string | null} text null to begin a comment, or to go back to it
     */
    comment(place, text) {
      const comments = state().run?.comments ?? [];
      const old = comments.find(isAt(place));
      const now = { ...place, text: text ?? old?.text ?? "" };
      adjust({
        comments: old ? comments.map((each) => (each === old ? now : each)) : [...comments, now],
      });
    },

    /** @param {Place} place */
    removeComment: (place) =>
      adjust({ comments: state().run?.comments.filter((each) => !isAt(place)(each)) }),

    showApply() {
      const paths = state().run?.change.value?.files.map(({ path }) => path) ?? [];
      const view = { page: 0, opened: null, planning: true, stale: false, loaded: {} };
      dispatch({
        type: "dialog",
        dialog: { kind: "apply", paths, chosen: paths, commit: false, ...view },
      });
      planApply({});
    },

    /** @param {Api.ApplyPlan} plan the one that the user has seen */
    apply: (plan) =>
      attempt("dialog", async () => {
        const { run } = state();
        const iteration = run?.iteration ?? run?.detail.value?.iteration ?? 0;
        /** @type {Api.Apply} */
        const result = await api.call("POST", `${feeds.project()?.route}/applies`, {
          plan: plan.id,
        });
        const { outcome, reason, saved, commit } = result;
        if (outcome === "stale" || outcome === "conflict")
          return adjustApply({ stale: true, loaded: { value: result.plan } });
        if (outcome !== "applied") throw new Error(`${humanize(outcome)}. ${sentence(reason)}`);
        const files = `${count(plan.changes.length, "file")} to ${state().project?.about.name}`;
        const how = commit ? `as commit ${commit.slice(0, 7)}` : "with no commit";
        adjust(
          { applied: { text: `Applied ${files}, ${how}.`, saved, commit, iteration } },
          plan.run,
        );
        if (state().dialog?.kind === "apply") dispatch({ type: "dialog", dialog: null });
      }),

    resolveConflicts: () =>
      attempt("dialog", async () => {
        await goOn({ resolveConflicts: true });
        if (state().dialog?.kind === "apply") dispatch({ type: "dialog", dialog: null });
      }),

    /** @param {{allowTestChanges?: boolean}} leave */
    goOn: (leave) =>
      attempt("go on", async () => {
        const { id, message = "", comments: all = [] } = state().run ?? {};
        const comments = all.filter(({ text }) => text.trim());
        if (!message.trim() && comments.length === 0 && !leave.allowTestChanges)
          throw new Error("Say what the team should do, or comment on a line.");
        await goOn({ text: message.trim() ? message : undefined, comments, ...leave });
        // What was typed meanwhile stays.
        const now = state().run?.message ?? "";
        const rest = now.startsWith(message) ? now.slice(message.length) : now;
        adjust({ message: rest, comments: [] }, id);
      }),

    /**
     * @param {string} fingerprint
     * @param {boolean} dismissed
     */
    dismissFinding: (fingerprint, dismissed) =>
      attempt("finding", async () => {
        const run = feeds.run();
        await post("dismissals", { findings: [fingerprint], dismissed });
        run?.reviews();
        run?.detail();
      }),

    /**
     * Only drafts the instruction: for the team that made the change, or else for a new run.
     * @param {Api.Finding[]} findings
     */
    fixFindings: (findings) =>
      attempt("finding", async () => {
        const { run, route } = state();
        const { goal, start } = await post("fix-goal", {
          findings: findings.map(({ fingerprint }) => fingerprint),
        });
        if (!run || state().route !== route) return;
        if (run.reviews.value?.reviews.at(-1)?.by === "panel" || run.detail.value?.changed) {
          adjust({ message: [state().run?.message.trim(), goal].filter(Boolean).join("\n\n") });
          focusSoon(() => document.getElementById("message") ?? document.getElementById("answer"));
        } else {
          const from = start ? { from: "ref", ref: start } : {};
          dispatch({ type: "drafted", values: { ...BLANK_DRAFT, goal, ...from } });
          location.hash = linkTo(route, {});
        }
      }),
  };
}
