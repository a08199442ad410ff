// @ts-check
/** @file All that the page knows, and each way in which that changes. */
/** @import * as Api from "../net/types.js" */
/** @import {Link} from "../net/stream.js" */
/** @import {Line} from "./log.js" */
/** @import {SentMessage} from "./messages.js" */
/** @import {Notice} from "./notices.js" */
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
 * @property {Api.SettledPermission[]} settled
 * @property {Record<string, string>} answers this tab's latest, by request, as `settled` words them
 * @property {Notice[]} notices
 * @property {Api.Collisions | null} collisions
 * @property {Loaded<Api.Teams>} teams
 * @property {Draft} draft
 *
 * @typedef {object} Draft the form for a new run; null stands for the team's own setting
 * @property {string | null} team
 * @property {string} goal
 * @property {string | null} maxIterations
 * @property {string | null} worktrees
 * @property {string} from what the work starts from: `head`, `uncommitted` or `ref`
 * @property {string} ref
 * @property {{run: string, goal: string} | null} report what Fix it attached
 *
 * @typedef {"members" | "changes" | "checkpoints" | "review" | "log"} Tab
 *
 * @typedef {{text: string, saved: string | null, commit: string | null,
 *   iteration: number}} Applied
 * @typedef {Pick<RunState, "message" | "recipient" | "comments" | "applied">} Kept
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
 * @property {Loaded<Api.WorkChange>} change
 * @property {ReadonlyMap<string, Loaded<Api.ChangedFile>>} diffs those that `change` left out
 * @property {number | null} iteration whose change is shown; null for the latest
 * @property {string} filter of the change's paths
 * @property {ReadonlyMap<string, number>} opened how many lines the user wants of each file
 * @property {boolean} wholeAnswer whether a long last word is unfolded
 * @property {Api.LineComment[]} comments not yet sent
 * @property {Applied | null} applied what the last apply from this tab did
 * @property {SentMessage[]} sent
 * @property {Tab | null} tab null until the user chooses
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
 *   ofApply?: boolean, loaded: Loaded<Api.RewindPlan>}} RewindDialog
 * @typedef {{kind: "rewind run", iteration: number, instruction: string}} RewindRunDialog
 * @typedef {{kind: "apply", paths: string[], chosen: string[], commit: boolean, page: number,
 *   opened: string | null, planning: boolean, stale: boolean,
 *   loaded: Loaded<Api.ApplyPlan>}} ApplyDialog
 * @typedef {{kind: "report", member: string, withText: boolean, copied: boolean,
 *   loaded: Loaded<Api.Diagnostics>}} ReportDialog
 * @typedef {DeleteDialog | CancelDialog | OverlapsDialog | HistoryDialog | RewindDialog
 *   | RewindRunDialog | ApplyDialog | ReportDialog} Dialog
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
