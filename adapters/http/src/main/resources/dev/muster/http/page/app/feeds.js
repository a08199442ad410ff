// @ts-check
/** @file Keeps the state current: one stream for the project, and one for the run that is shown. */
import { messageOf, path } from "../net/client.js";
import { stream } from "../net/stream.js";
import { shownTab } from "../state/tabs.js";
import { keptFor } from "./kept.js";
import { loader } from "./loader.js";
/** @import {Client} from "../net/client.js" */
/** @import {RunEvent} from "../net/types.js" */
/** @import {ProjectState, RunState} from "../state/types.js" */
/** @import {Store} from "./store.js" */

const NEW_REVIEW = new Set(["run.findings_merged", "run.gate_ended", "run.run_rewound"]);
const NEW_CHANGE = new Set([
  "run.workspace_ready",
  "run.iteration_started",
  "run.work_saved",
  "run.work_merged",
  "run.users_work_merged",
  "run.evidence_gathered",
  "run.run_rewound",
  "run.run_ended",
]);
const NEW_CHECKPOINTS = new Set([
  "run.member_turn_ended",
  "run.run_ended",
  "session.turn_started",
  "session.rewound",
]);

/** @typedef {ReturnType<typeof createFeeds>} Feeds */

/**
 * @param {Store} store
 * @param {Client} api
 */
export function createFeeds(store, api) {
  /** @type {ReturnType<typeof projectFeed> | null} */
  let project = null;
  /** @type {ReturnType<typeof runFeed> | null} */
  let run = null;

  /**
   * Closes what the state no longer shows, and opens what it does.
   * @param {boolean} [afresh] whether to connect again to a project that stays
   */
  function sync(afresh = false) {
    const state = store.state();
    const [projectId, runId] = [state.project?.about.id, state.run?.id];
    if (project?.id !== projectId || run?.id !== runId) {
      run?.events.close();
      run = projectId && runId ? runFeed(store, api, projectId, runId) : null;
      if (runId) store.dispatch({ type: "run", id: runId, values: keptFor(runId) });
    }
    const moved = project?.id !== projectId;
    if (moved) {
      project?.events.close();
      project = projectId ? projectFeed(store, api, projectId, () => run?.detail()) : null;
    }
    if (moved || afresh) project?.events.open();
    showRun();
    if (!runId) project?.teams();
  }

  /** Connections are few, so a hidden tab follows only the project. */
  function showRun() {
    if (document.hidden || store.state().access !== "granted") run?.events.close();
    else run?.events.open();
  }

  return { sync, project: () => project, run: () => run };
}

/**
 * @param {Store} store
 * @param {Client} api
 * @param {string} id
 * @param {() => void} runsChanged
 */
function projectFeed(store, api, id, runsChanged) {
  const route = path`/projects/${id}`;
  /** @param {Partial<ProjectState>} values */
  const set = (values) => store.dispatch({ type: "project", id, values });
  const teams = loader(
    () => api.call("GET", `${route}/teams`),
    (loaded) => set({ teams: loaded }),
  );

  /** @type {Record<string, (data: any) => void>} */
  const handlers = {
    runs: (value) => {
      set({ runs: { value } });
      runsChanged();
    },
    permissions: ({ permissions, settled }) => set({ permissions, settled }),
    collisions: (collisions) => set({ collisions }),
    problem: ({ reason }) => set({ runs: { ...store.state().project?.runs, error: reason } }),
  };

  /** @type {Record<string, string>} each connection begins by telling all again */
  const latest = {};

  const events = stream(api, `${route}/events`, {
    frames: (frames) => {
      for (const { type, data } of frames) {
        const list = type === "problem" ? "runs" : type;
        if (latest[list] !== data) handlers[type]?.(JSON.parse(data));
        latest[list] = data;
      }
    },
    link: (link) => {
      set({ link });
      if (link.state === "live" && store.state().project?.teams.error) teams();
    },
  });
  return { id, route, events, teams };
}

/**
 * @param {Store} store
 * @param {Client} api
 * @param {string} project
 * @param {string} id
 */
function runFeed(store, api, project, id) {
  const route = path`/projects/${project}/runs/${id}`;
  /** @param {Partial<RunState>} values */
  const set = (values) => store.dispatch({ type: "run", id, values });
  const detail = loader(
    () => api.call("GET", route),
    (loaded) => {
      set({ detail: loaded });
      shownChange();
    },
  );
  const reviews = loader(
    () => api.call("GET", `${route}/reviews`),
    (loaded) => set({ reviews: loaded }),
  );
  const checkpoints = loader(
    () => api.call("GET", `${route}/checkpoints`),
    (loaded) => set({ checkpoints: loaded }),
  );
  const shownCheckpoints = () => store.state().run?.tab === "checkpoints" && checkpoints();

  const changeRoute = () => {
    const iteration = store.state().run?.iteration;
    return `${route}/change?${iteration ? `iteration=${iteration}&` : ""}`;
  };
  const change = loader(
    () => api.call("GET", changeRoute()),
    (loaded) => set({ change: loaded, diffs: new Map() }),
  );
  let changeOutdated = true;

  /** A diff costs the server some work, so it is read only while it is shown. */
  function shownChange() {
    const { run } = store.state();
    if (!changeOutdated || run?.id !== id || shownTab(run) !== "changes") return;
    changeOutdated = false;
    change();
  }

  /** @param {string} file whose diff a large change has left out */
  async function diff(file) {
    const asked = store.state().run;
    set({ diffs: new Map(asked?.diffs).set(file, {}) });
    const loaded = await api.call("GET", changeRoute() + path`path=${file}`).then(
      ({ files }) => ({ value: files[0] }),
      (error) => ({ error: messageOf(error) }),
    );
    const { run } = store.state();
    if (run?.change === asked?.change) set({ diffs: new Map(run?.diffs).set(file, loaded) });
  }

  /** @param {RunEvent[]} events */
  function takeIn(events) {
    if (events.length === 0) return;
    store.dispatch({ type: "events", id, events });
    const known = store.state().run?.detail.value?.position ?? 0;
    /** @param {RunEvent} event */
    const changesRun = ({ type, position }) =>
      type === "session.session_opened" || (type.startsWith("run.") && position > known);
    changeOutdated ||= events.some(({ type }) => NEW_CHANGE.has(type));
    shownChange();
    if (events.some(changesRun)) detail();
    if (events.some(({ type }) => NEW_REVIEW.has(type))) reviews();
    if (events.some(({ type }) => NEW_CHECKPOINTS.has(type))) shownCheckpoints();
  }

  const events = stream(api, `${route}/events`, {
    frames: (frames) => {
      // `reload` comes only first, and `problem` only last.
      if (frames.some(({ type }) => type === "reload"))
        set({ transcripts: new Map(), log: [], sent: [] });
      takeIn(
        frames
          .filter(({ type, data }) => type === "message" && data)
          .map(({ data }) => JSON.parse(data)),
      );
      const problem = frames.find(({ type }) => type === "problem");
      if (problem) set({ problem: JSON.parse(problem.data).reason });
    },
    link: (link) => {
      set({ link });
      if (link.state !== "live") return;
      detail();
      reviews();
      shownCheckpoints();
    },
  });
  return { id, route, events, detail, reviews, checkpoints, change, shownChange, diff };
}
