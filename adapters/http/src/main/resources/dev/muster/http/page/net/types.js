// @ts-check
/** @file The parts of the API's answers that the page reads. openapi.json describes them. */

/**
 * @typedef {{id: string, name: string, folder: string, canStart: boolean}} Project
 *
 * @typedef {{start: number, end: number}} Range
 * @typedef {{path: string, severity: string, kind: string, ranges: Range[]}} CollidingFile
 * @typedef {{sessionA: string, sessionB: string, severity: string, confirmed: boolean,
 *   files: CollidingFile[], firstSeenAt: string}} Collision
 * @typedef {{name: string, path: string, branch: string | null, run: string | null}} Worktree
 * @typedef {{collisions: Collision[], sessions: string[],
 *   againstBase: {session: string, overlaps: CollidingFile[]}[], worktrees: Worktree[],
 *   unknown: {sessions: string[], reason: string}[]}} Collisions
 *
 * @typedef {{name: string, source: string, path: string | null, deletable: boolean, mode: string,
 *   worktrees: string, maxIterations: number, members: {name: string, role: string}[]}} Team
 * @typedef {{teams: Team[], problems: {path: string, message: string}[]}} Teams
 *
 * @typedef {{id: string, team: string | null, goal: string | null, startedAt: string | null,
 *   outcome: string | null, controllable: boolean, problem: string | null, state?: string,
 *   abandoned?: boolean, changed?: boolean | null, verdict?: string | null}} RunSummary
 * @typedef {{runs: RunSummary[], more: boolean}} Runs
 * @typedef {{name: string, role: string, description: string, model: string | null,
 *   working: boolean, lastOutcome: string | null, session: string | null,
 *   worktree: string | null}} Member
 * @typedef {{inputTokens: number, outputTokens: number, cost: number | null}} Usage
 * @typedef {{id: string, team: string, goal: string, mode: string, worktrees: string,
 *   state: string, controllable: boolean, iteration: number, maxIterations: number | null,
 *   outcome: string | null, reason: string | null, branch: string | null, usage: Usage | null,
 *   resumable: boolean, usageWait: {metBy: string[], until: string} | null,
 *   notices: string[], members: Member[], position: number, question: string | null,
 *   answer: string | null, evidence: Evidence, abandoned: boolean, changed: boolean,
 *   verdict: string | null, files: object[] | null}} Run
 * @typedef {{name: string, status: string, passed: boolean, onCleanCheckout: boolean,
 *   failedBeforeWork: boolean, summary: string}} Check
 * @typedef {{checks: Check[], editsToAllow: {path: string, diff: string}[],
 *   changedChecks: string[], conflictMarkers: string[]}} Evidence
 * @typedef {{type: string, at: string, member: string | null, session: string | null,
 *   position: number, data: Record<string, any>}} RunEvent
 *
 * @typedef {{path: string, added: number, removed: number, status: string, oldPath: string | null,
 *   binary: boolean, diff: string | null}} ChangedFile
 * @typedef {{iterations: number, files: ChangedFile[], evidence: Evidence,
 *   answer: string | null, notices: string[]}} WorkChange
 * @typedef {{path: string, line: number, removed: boolean, text: string}} LineComment
 * @typedef {{path: string, action: string, diff: string, conflict?: boolean}} PlannedChange
 * @typedef {{id: string, run: string, folder: string, message: string | null,
 *   refusal: string | null, changes: PlannedChange[], conflicts: string[],
 *   notices: string[]}} ApplyPlan
 * @typedef {{outcome: string, reason: string, saved: string | null, commit: string | null,
 *   plan: ApplyPlan}} Apply
 * @typedef {string | MarkdownElement} MarkdownNode
 * @typedef {{tag: string, children: MarkdownNode[], href?: string, start?: number,
 *   align?: string}} MarkdownElement
 *
 * @typedef {{id: string, kind: string, title: string, paths: string[], input: string}} ToolCall
 * @typedef {{id: string, run: string | null, member: string, call: ToolCall}} Permission
 * @typedef {Permission & {how: string, at: string}} SettledPermission
 * @typedef {{role: string, text: string, outcome: string | null}} Message
 * @typedef {{messages: Message[], older: number | null}} History
 *
 * @typedef {{id: string, at: string, member: string | null, turn: boolean, canCode: boolean,
 *   canConversation: boolean, saved: boolean}} Checkpoint
 * @typedef {{id: string, scope: string, refusal: string | null,
 *   folder: string, member: string | null, changes: PlannedChange[], conflicts: string[],
 *   uncovered: {path: string, why: string}[], movesConversation: boolean,
 *   unreported: string[], shortfall: string | null, notices: string[]}} RewindPlan
 * @typedef {{outcome: string, reason: string, plan: RewindPlan}} Rewind
 *
 * @typedef {{severity: string, file: string | null, line: number | null, endLine: number | null,
 *   problem: string, fix: string, category: string, dismissed: boolean,
 *   anchored: boolean, fingerprint: string,
 *   sources: {reviewer: string, severity: string, problem: string, fix: string}[]}} Finding
 * @typedef {{verdict: string, reason: string, findings: Finding[],
 *   reviewers: {name: string, status: string, reason: string, unread?: string[]}[],
 *   unreviewed: string[], excluded: string[], notices: string[]}} ReviewReport
 * @typedef {{iteration: number, by: string, report: ReviewReport,
 *   base: {name: string | null, commit: string} | null}} Review
 *
 * @typedef {{report: object, goal: string}} Diagnostics
 */
export {};
