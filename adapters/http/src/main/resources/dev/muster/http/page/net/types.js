// @ts-check
/** @file The parts of the API's answers that the page reads. openapi.json describes them. */

/**
 * @typedef {{id: string, name: string, folder: string, canStart: boolean}} Project
 *
 * @typedef {{start: number, end: number}} Range
 * @typedef {{path: string, severity: string, kind: string, ranges: Range[]}} CollidingFile
 * @typedef {{sessionA: string, sessionB: string, severity: string, confirmed: boolean,
 *   files: CollidingFile[], firstSeenAt: string}} Collision
 * @typedef {{collisions: Collision[], sessions: string[],
 *   againstBase: {session: string, files: string[]}[],
 *   unknown: {sessions: string[], reason: string}[]}} Collisions
 *
 * @typedef {{name: string, source: string, path: string | null, deletable: boolean, mode: string,
 *   worktrees: string, maxIterations: number, members: {name: string, role: string}[]}} Team
 * @typedef {{teams: Team[], problems: {path: string, message: string}[]}} Teams
 *
 * @typedef {{id: string, team: string | null, goal: string | null, startedAt: string | null,
 *   outcome: string | null, controllable: boolean, problem: string | null}} RunSummary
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
 *   answer: string | null, evidence: Evidence}} Run
 * @typedef {{name: string, status: string, passed: boolean, onCleanCheckout: boolean}} Check
 * @typedef {{checks: Check[], editsToAllow: {path: string, diff: string}[],
 *   conflictMarkers: string[]}} Evidence
 * @typedef {{type: string, at: string, member: string | null, position: number,
 *   data: Record<string, any>}} RunEvent
 *
 * @typedef {{id: string, kind: string, title: string, paths: string[], input: string}} ToolCall
 * @typedef {{id: string, run: string | null, member: string, call: ToolCall}} Permission
 * @typedef {{role: string, text: string, outcome: string | null}} Message
 * @typedef {{messages: Message[], older: number | null}} History
 *
 * @typedef {{id: string, at: string, member: string | null, turn: boolean, canCode: boolean,
 *   canConversation: boolean}} Checkpoint
 * @typedef {{id: string, scope: string, refusal: string | null,
 *   changes: {path: string, action: string, diff: string}[], conflicts: string[],
 *   uncovered: {path: string, why: string}[], movesConversation: boolean,
 *   unreported: string[], shortfall: string | null, notices: string[]}} RewindPlan
 * @typedef {{outcome: string, reason: string, plan: RewindPlan}} Rewind
 *
 * @typedef {{severity: string, file: string | null, line: number | null, endLine: number | null,
 *   problem: string, fix: string, category: string, dismissed: boolean,
 *   sources: {reviewer: string}[]}} Finding
 * @typedef {{verdict: string, reason: string, findings: Finding[],
 *   reviewers: {name: string, status: string, reason: string}[], unreviewed: string[],
 *   excluded: string[], notices: string[]}} ReviewReport
 * @typedef {{iteration: number, by: string, report: ReviewReport}} Review
 *
 * @typedef {{report: object, goal: string}} Diagnostics
 */
export {};
