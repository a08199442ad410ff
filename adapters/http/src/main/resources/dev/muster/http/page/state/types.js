// @ts-check
/** @file All that the page knows, and each way in which that changes. */
/** @import * as Api from "../net/types.js" */
/** @import {Link} from "../net/stream.js" */
/** @import {Line} from "./log.js" */
/** @import {Route} from "./route.js" */
/** @import {Transcript} from "./transcript.js" */

/**
 * Neither field while it is first loading. A refresh that fails keeps the earlier value.
 * @template T
 * @typedef {{value?: T, error?: string}} Loaded
 */

/**
 * @typedef {object} State
 * @property {"checking" | "missing" | "refused" | "unreachable" | "granted"} access
 * @property {Api.Project[]} projects
 * @property {Route} route
 * @property {ProjectState | null} project
 * @property {RunState | null} run
 * @property {Dialog | null} dialog
 * @property {Record<string, Task | undefined>} tasks requests of the user's, by name
 * @property {boolean} menu whether a narrow page shows its navigation
 *
 * @typedef {{busy?: boolean, error?: string}} Task
 *
 * @typedef {object} ProjectState
 * @property {Api.Project} about
 * @property {Link} link
 * @property {Loaded<Api.Runs>} runs
 * @property {Api.Permission[]} permissions
 * @property {Api.Collisions | null} collisions
 * @property {Loaded<Api.Teams>} teams
 * @property {Draft} draft
 *
 * @typedef {object} Draft the form for a new run; null stands for the team's own setting
 * @property {string | null} team
 * @property {string} goal
 * @property {string | null} maxIterations
 * @property {string | null} worktrees
 * @property {{about: string, goal: string} | null} report what Fix it attached
 *
 * @typedef {"members" | "checkpoints" | "review" | "log"} Tab
 *
 * @typedef {object} RunState
 * @property {string} id
 * @property {Link} link
 * @property {string} problem why its events cannot be read
 * @property {Loaded<Api.Run>} detail
 * @property {ReadonlyMap<string, Transcript>} transcripts by member
 * @property {Line[]} log
 * @property {Loaded<{checkpoints: Api.Checkpoint[]}>} checkpoints
 * @property {Loaded<{reviews: Api.Review[]}>} reviews
 * @property {Tab} tab
 * @property {number} page of the tab's list, from 0
 * @property {number | null} review the one shown; null for the latest
 * @property {string} rewound what the last rewind from this page did
 * @property {boolean} partly whether it left the folder only partly as it was
 * @property {string} message half typed
 * @property {string} recipient a member; empty for the team
 *
 * @typedef {{kind: "delete", team: Api.Team}} DeleteDialog
 * @typedef {{kind: "cancel"}} CancelDialog
 * @typedef {{kind: "overlaps", worktree: string, title: string}} OverlapsDialog
 * @typedef {{kind: "history", member: string, session: string, trail: number[],
 *   loaded: Loaded<Api.History>}} HistoryDialog
 * @typedef {{kind: "rewind", checkpoint: Api.Checkpoint | null, scope: string, stale: boolean,
 *   loaded: Loaded<Api.RewindPlan>}} RewindDialog
 * @typedef {{kind: "report", member: string, withText: boolean, copied: boolean,
 *   loaded: Loaded<Api.Diagnostics>}} ReportDialog
 * @typedef {DeleteDialog | CancelDialog | OverlapsDialog | HistoryDialog | RewindDialog
 *   | ReportDialog} Dialog
 *
 * @typedef {{type: "access", access: State["access"], projects?: Api.Project[]}
 *   | {type: "routed", route: Route}
 *   | {type: "project", id: string, values: Partial<ProjectState>}
 *   | {type: "drafted", values: Partial<Draft>}
 *   | {type: "run", id: string, values: Partial<RunState>}
 *   | {type: "events", id: string, events: Api.RunEvent[]}
 *   | {type: "dialog", dialog: Dialog | null}
 *   | {type: "task", name: string, task: Task | undefined}
 *   | {type: "menu", open: boolean}} Change
 */
export {};
