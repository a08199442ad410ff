// @ts-check
/** @file The page's state as a pure fold over its changes. */
import { addToLog } from "./log.js";
import { addToSent } from "./messages.js";
import { noticesAfter } from "./notices.js";
import { addToTranscripts } from "./transcript.js";
/** @import * as Api from "../net/types.js" */
/** @import {Change, Draft, ProjectState, RunState, State} from "./types.js" */

/** @type {State} */
export const INITIAL = {
  access: "checking",
  projects: [],
  route: {},
  project: null,
  run: null,
  dialog: null,
  tasks: {},
  menu: false,
};

/** @type {Draft} */
export const BLANK_DRAFT = {
  team: null,
  goal: "",
  maxIterations: null,
  worktrees: null,
  from: "head",
  ref: "",
  report: null,
};

/**
 * A change that names a project or run which is no longer shown is a late answer, and is dropped.
 * @param {State} state
 * @param {Change} change
 * @returns {State}
 */
export function fold(state, change) {
  const { project, run } = state;
  switch (change.type) {
    case "access":
      return withRoute({
        ...state,
        access: change.access,
        projects: change.projects ?? state.projects,
      });
    case "routed":
      return withRoute({ ...state, route: change.route });
    case "project": {
      if (project?.about.id !== change.id) return state;
      const next = { ...project, ...change.values };
      return { ...state, project: { ...next, notices: noticesAfter(project, next, run?.id) } };
    }
    case "drafted":
      return project
        ? { ...state, project: { ...project, draft: { ...project.draft, ...change.values } } }
        : state;
    case "run":
      return run?.id === change.id ? { ...state, run: { ...run, ...change.values } } : state;
    case "events":
      return run?.id === change.id
        ? { ...state, run: change.events.reduce(withEvent, run) }
        : state;
    case "dialog":
      return { ...state, dialog: change.dialog, tasks: withoutErrors(state.tasks) };
    case "task":
      return { ...state, tasks: { ...state.tasks, [change.name]: change.task } };
    case "menu":
      return { ...state, menu: change.open };
  }
}

/**
 * Makes the project and the run those that the route names.
 * @param {State} state
 * @returns {State}
 */
function withRoute(state) {
  const { route, projects } = state;
  const about = projects.find(({ id }) => id === route.project) ?? projects[0];
  const kept = about?.id === state.project?.about.id ? state.project : null;
  const notices = kept?.notices.filter(({ id }) => id !== route.run) ?? [];
  const project = about ? { ...(kept ?? newProject(about)), about, notices } : null;
  const keptRun = kept && state.run?.id === route.run ? state.run : null;
  const run = project && route.run ? (keptRun ?? newRun(route.run)) : null;
  return { ...state, project, run, dialog: null, menu: false, tasks: withoutErrors(state.tasks) };
}

/** @param {State["tasks"]} tasks */
const withoutErrors = (tasks) =>
  Object.fromEntries(Object.entries(tasks).filter(([, task]) => task?.busy));

/**
 * @param {RunState} run
 * @param {Api.RunEvent} event
 * @returns {RunState}
 */
const withEvent = (run, event) => ({
  ...run,
  problem: "",
  transcripts: addToTranscripts(run.transcripts, event),
  log: addToLog(run.log, event),
  sent: addToSent(run.sent, event),
});

/**
 * @param {Api.Project} about
 * @returns {ProjectState}
 */
const newProject = (about) => ({
  about,
  link: { state: "connecting" },
  runs: {},
  permissions: [],
  settled: [],
  answers: {},
  notices: [],
  collisions: null,
  teams: {},
  draft: BLANK_DRAFT,
});

/**
 * @param {string} id
 * @returns {RunState}
 */
const newRun = (id) => ({
  id,
  link: { state: "connecting" },
  problem: "",
  detail: {},
  transcripts: new Map(),
  log: [],
  checkpoints: {},
  reviews: {},
  change: {},
  diffs: new Map(),
  iteration: null,
  filter: "",
  opened: new Map(),
  wholeAnswer: false,
  comments: [],
  applied: null,
  sent: [],
  tab: null,
  page: 0,
  review: null,
  rewound: "",
  partly: false,
  message: "",
  recipient: "",
});
