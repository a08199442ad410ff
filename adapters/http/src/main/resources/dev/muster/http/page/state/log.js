// @ts-check
/** @file The run's own events as sentences, of which only the newest are kept. */
import { checkVerdict, cutMiddle, runOutcome, sentence, turnOutcome, verdict } from "./labels.js";
/** @import {Check, RunEvent, SettledPermission} from "../net/types.js" */
/** @import {Tone} from "./labels.js" */

export const MOST_LINES = 300;
const LONGEST_DETAIL = 8_000;

/** @typedef {{key: number | string, at: string, tone: Tone, text: string, detail: string}} Line */
/** @typedef {[tone: Tone, text: string, detail?: string]} Told */

/**
 * @param {Line[]} log
 * @param {RunEvent} event
 * @returns {Line[]}
 */
export function addToLog(log, { type, at, member, session, position, data }) {
  const told = SENTENCES[type]?.(data, member);
  if (!told) return log;
  const [tone, text, detail = ""] = told;
  return [
    ...log,
    {
      key: session ? `${session} ${position}` : position,
      at,
      tone,
      text,
      detail: cutMiddle(detail, LONGEST_DETAIL),
    },
  ].slice(-MOST_LINES);
}

/**
 * The journal does not tell what a user allowed from what a policy did, which would fill the log.
 * @param {Line[]} log
 * @param {SettledPermission[]} settled the run's
 * @returns {Line[]}
 */
export const withAllowed = (log, settled) =>
  settled
    .filter(({ how }) => how === "allowed")
    .reduce((lines, { id, at, member, call }) => {
      const place = lines.findLastIndex((line) => new Date(line.at) <= new Date(at)) + 1;
      const text = `${member}’s request was allowed: ${call.title}`;
      return lines.toSpliced(place, 0, { key: id, at, tone: "active", text, detail: "" });
    }, log);

/**
 * @param {string} what
 * @param {{passed: boolean, summary: string, output: string}} result
 * @returns {Told}
 */
const checkLine = (what, { passed, summary, output }) =>
  passed ? ["good", `${what} passed`] : ["bad", `${what} did not pass: ${summary}`, output];

/** @param {{restored: string[]} | null} clean */
const where = (clean) =>
  !clean
    ? ""
    : clean.restored.length === 0
      ? " on a clean checkout"
      : " on a clean checkout without the edits to its files";

/** @type {Record<string, [Tone, string]>} */
const VERDICTS = {
  complete: ["good", "the goal is met"],
  needs_work: ["neutral", "more work is needed"],
  overridden: ["warn", "the judge was overridden"],
  failed: ["bad", "it failed"],
  sent_back: ["warn", "the work was sent back"],
};

/** @type {Record<string, (data: RunEvent["data"], member: string | null) => Told | false>} */
const SENTENCES = {
  "run.run_started": ({ team, goal }) => ["neutral", `${team} was given the goal`, goal],
  "run.workspace_ready": ({ site }) => [
    "neutral",
    `The work goes to ${site.branch ?? site.folder}`,
  ],
  "run.workspace_rebuilt": () => ["warn", "A lost worktree was made anew"],
  "run.setup_started": ({ command }) => ["neutral", `Setting up: ${command}`],
  "run.setup_ended": ({ result }) => checkLine("The setup", result),
  "run.gate_started": ({ gate, clean }) => [
    "neutral",
    `Checking${where(clean)}: ${gate}`,
    clean?.restored.join("\n"),
  ],
  "run.gate_ended": ({ gate, result, clean }) =>
    checkLine(`The check “${gate}”${where(clean)}`, result),
  "run.evidence_gathered": ({ evidence }) => {
    /** @type {{checks: Check[], conflictMarkers: string[]}} */
    const { checks, conflictMarkers } = evidence;
    const lines = [
      ...checks.map((check) => `${check.name}: ${checkVerdict(check).text}`),
      ...conflictMarkers.map((path) => `${path}: has conflict markers`),
    ];
    const holds = checks.every(({ passed }) => passed) && conflictMarkers.length === 0;
    return lines.length > 0 && [holds ? "good" : "warn", "The evidence is in", lines.join("\n")];
  },
  "run.user_answered": ({ allowed, allowsAll }) =>
    allowsAll
      ? ["active", "You allowed any edit to the checks"]
      : Object.keys(allowed).length > 0 && [
          "active",
          "You allowed edits to the checks",
          Object.keys(allowed).join("\n"),
        ],
  "run.follow_up_requested": () => ["active", "The team goes on from its work"],
  "run.users_work_merged": ({ conflict }) =>
    conflict
      ? [
          "warn",
          "Your work conflicts with the team’s, and goes to the team",
          conflict.files.join("\n"),
        ]
      : ["good", "Your work was merged into the team’s"],
  "run.plan_kept": () => ["neutral", "The workers keep their tasks"],
  "run.iteration_started": ({ iteration }) => ["active", `Iteration ${iteration} began`],
  "run.plan_read": ({ plan }) => {
    /** @type {{worker: string, task: string}[]} */
    const tasks = plan.assignments;
    const workers = tasks.map(({ worker }) => worker).join(", ") || "nobody";
    const lines = [...tasks.map(({ worker, task }) => `${worker}: ${task}`), ...plan.problems];
    return [
      plan.problems.length ? "warn" : "neutral",
      `The plan assigns ${workers}`,
      lines.join("\n"),
    ];
  },
  "run.member_turn_ended": ({ member, outcome, reason }) =>
    outcome !== "completed" && [
      turnOutcome(outcome).tone,
      `${member}: ${turnOutcome(outcome).text}`,
      reason,
    ],
  "run.work_saved": ({ member, changed, byUser }) =>
    changed && [
      "neutral",
      `${member ?? (byUser ? "You" : "A command")} changed files, which were saved`,
    ],
  "run.save_failed": ({ reason }) => ["bad", `The work could not be saved: ${reason}`],
  "run.surveyed": ({ survey }) => {
    /** @type {{memberA: string, memberB: string, places: string[]}[]} */
    const found = survey.collisions;
    const lines = found.map(
      ({ memberA, memberB, places }) => `${memberA} and ${memberB}: ${places.join("; ")}`,
    );
    return (
      found.length > 0 && [
        "warn",
        "The radar found work that would conflict or break",
        lines.join("\n"),
      ]
    );
  },
  "run.work_merged": ({ member, changed }) => changed && ["good", `${member}’s work was merged`],
  "run.merge_refused": ({ member, files }) => [
    "warn",
    `${member}’s work conflicts, and goes back`,
    files.join("\n"),
  ],
  "run.findings_merged": ({ report }) => [
    verdict(report.verdict).tone,
    `The review is in: ${verdict(report.verdict).text}`,
  ],
  "run.message_sent": ({ member, text }) => ["active", `Message to ${member ?? "the team"}`, text],
  "run.member_stopped": ({ member }) => ["warn", `${member} was told to stop`],
  "run.run_rewound": ({ iteration }) => ["warn", `The run went back to iteration ${iteration}`],
  "run.iteration_ended": ({ iteration, verdict: said, reasons, stalled }) => {
    const [tone, words] = VERDICTS[said] ?? ["neutral", said];
    const text = `Iteration ${iteration} ended: ${words}${stalled ? ", and it made no progress" : ""}`;
    return [stalled ? "warn" : tone, text, reasons.join("\n")];
  },
  "run.noticed": ({ notice }) => ["warn", sentence(notice)],
  "run.usage_wait_started": ({ metBy, reason }) => [
    "warn",
    `${metBy.join(", ")} met a usage limit, and the run waits`,
    reason,
  ],
  "run.run_paused": () => ["warn", "Paused"],
  "run.run_resumed": () => ["active", "Resumed"],
  "run.run_ended": ({ outcome, reason, question }) => [
    // Whether that is good news depends on the review, and on whether anything was changed.
    outcome === "completed" ? "neutral" : runOutcome(outcome).tone,
    runOutcome(outcome).text,
    question ?? reason,
  ],
  "session.notice_told": ({ text }, member) => ["warn", `Muster told ${member}`, text],
  "session.permission_denied": ({ denial }, member) => [
    "warn",
    `${member}’s request was denied: ${denial.call.title}`,
    sentence(denial.reason),
  ],
};
