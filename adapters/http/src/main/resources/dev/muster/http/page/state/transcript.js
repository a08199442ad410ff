// @ts-check
/** @file Folds a run's events into what each member said and did. */
import { appendEntry, updateEntry } from "./entries.js";
import { cutMiddle, headline, sentence, turnOutcome } from "./labels.js";
/** @import {RunEvent} from "../net/types.js" */
/** @import {Entry} from "./entries.js" */
/** @import {Tone} from "./labels.js" */

/** Text goes on in a new entry after this, so that old text can be dropped. */
const ENTRY_CHARACTERS = 50_000;
const LONGEST_PROMPT = 10_000;
const LONGEST_TEXT = 100_000;

/** @typedef {Entry[]} Transcript */
/** @typedef {RunEvent["data"]} Data */

/**
 * @param {ReadonlyMap<string, Transcript>} transcripts
 * @param {RunEvent} event
 * @returns {ReadonlyMap<string, Transcript>}
 */
export function addToTranscripts(transcripts, { type, member, data }) {
  if (type === "run.run_rewound") {
    /** @param {Entry} turn */
    const gone = (turn) => !!turn.takenBack || (turn.iteration ?? 0) >= data.iteration;
    return new Map([...transcripts].map(([name, entries]) => [name, takenBack(entries, gone)]));
  }
  const step = STEPS[type];
  if (!step) return transcripts;
  const name = member ?? data.member;
  return new Map(transcripts).set(name, step(transcripts.get(name) ?? [], data));
}

/** @type {Record<string, (entries: Transcript, data: Data) => Transcript>} */
const STEPS = {
  "run.member_turn_requested": (entries, { turn, iteration, purpose }) =>
    withTurn(entries, turn, { iteration, purpose }),
  "run.member_turn_ended": turnEnded,
  "session.turn_started": (entries, { turn, prompt }) =>
    withTurn(entries, turn, { text: cutMiddle(prompt, LONGEST_PROMPT) }),
  "session.turn_ended": turnEnded,
  "session.text_streamed": (entries, data) => streamed(entries, "text", data),
  "session.reasoning_streamed": (entries, data) => streamed(entries, "reasoning", data),
  "session.tool_started": (entries, { turn, call }) =>
    withTool(entries, turn, { call, state: "running", started: true }),
  "session.tool_updated": (entries, { turn, call }) =>
    updateEntry(entries, tool(entries, turn, call.id), { call }),
  "session.tool_ended": (entries, { turn, callId, succeeded, output }) => {
    const ended = tool(entries, turn, callId);
    if (ended?.state === "denied") return entries;
    return updateEntry(entries, ended, { state: succeeded ? "done" : "failed", text: output });
  },
  "session.permission_requested": (entries, { turn, call, requestId }) =>
    withTool(entries, turn, { call, state: "waiting", request: requestId }),
  "session.permission_allowed": (entries, data) => {
    const allowed = findRequest(entries, data);
    return updateEntry(entries, allowed, { state: allowed?.started ? "running" : "allowed" });
  },
  "session.permission_denied": (entries, { turn, denial }) =>
    withTool(entries, turn, { call: denial.call, state: "denied", text: denial.reason }),
  "session.noticed": (entries, { turn, notice }) =>
    addNote(entries, turn, "warn", sentence(notice)),
  "session.notice_told": (entries, { turn, text }) =>
    addNote(entries, turn, "warn", `Muster told it: ${headline(text)}`),
  "session.retry_scheduled": (entries, { turn, delay, reason }) =>
    addNote(entries, turn, "warn", `Trying again in ${Math.round(delay / 1000)} s: ${reason}`),
  "session.compacted": (entries, { turn }) =>
    addNote(entries, turn, "neutral", "The conversation was summarised."),
  "session.rewound": rewound,
};

/**
 * @param {Transcript} entries
 * @param {string} turn
 * @param {Partial<Entry>} values
 */
function withTurn(entries, turn, values) {
  const known = entries.findLast((entry) => entry.kind === "turn" && entry.turn === turn);
  if (known) return updateEntry(entries, known, values);
  const parent = entries.findLast((entry) => entry.kind === "turn" && !entry.takenBack)?.turn;
  return appendEntry(entries, { kind: "turn", turn, text: "", parent, ...values });
}

/**
 * The session and the run both tell of a turn's end, and only the run if no session opened.
 * @param {Transcript} entries
 * @param {Data} data
 */
function turnEnded(entries, { turn, outcome, reason }) {
  const settled = entries.map((entry) =>
    entry.turn === turn && (entry.state === "running" || entry.state === "waiting")
      ? { ...entry, state: "unfinished" }
      : entry,
  );
  const { text, tone } = turnOutcome(outcome);
  const words = reason ? `${text}: ${reason}` : text;
  const told = entries.some(
    (entry) => entry.kind === "note" && entry.turn === turn && entry.text === words,
  );
  return outcome === "completed" || told ? settled : addNote(settled, turn, tone, words);
}

/**
 * @param {Transcript} entries
 * @param {"text" | "reasoning"} kind
 * @param {Data} data
 */
function streamed(entries, kind, data) {
  const text = cutMiddle(data.text, LONGEST_TEXT);
  const last = entries.at(-1);
  return last?.kind === kind && last.turn === data.turn && last.text.length < ENTRY_CHARACTERS
    ? updateEntry(entries, last, { text: last.text + text })
    : appendEntry(entries, { kind, turn: data.turn, text });
}

/**
 * @param {Transcript} entries
 * @param {string} turn
 * @param {string | undefined} id
 */
const tool = (entries, turn, id) =>
  entries.findLast((entry) => entry.turn === turn && entry.call && entry.call.id === id);

/**
 * @param {Transcript} entries
 * @param {Data} data
 */
const findRequest = (entries, { turn, requestId }) =>
  entries.findLast((entry) => entry.turn === turn && entry.request === requestId);

/**
 * An agent may use the id of a call that has ended for a new one.
 * @param {Transcript} entries
 * @param {string} turn
 * @param {Partial<Entry>} values
 */
function withTool(entries, turn, values) {
  const known = tool(entries, turn, values.call?.id);
  return known && ["running", "waiting", "allowed"].includes(known.state ?? "")
    ? updateEntry(entries, known, values)
    : appendEntry(entries, { kind: "tool", turn, text: "", ...values });
}

/**
 * @param {Transcript} entries
 * @param {string} turn
 * @param {Tone} tone
 * @param {string} text
 */
const addNote = (entries, turn, tone, text) =>
  appendEntry(entries, { kind: "note", turn, tone, text });

/**
 * The conversation is now the marked turn and its ancestors. That covers a redo too.
 * @param {Transcript} entries
 * @param {Data} data
 */
function rewound(entries, { mark }) {
  const kept = new Set([mark]);
  for (const entry of [...entries].reverse()) {
    if (entry.kind === "turn" && kept.has(entry.turn)) kept.add(entry.parent);
  }
  const marked = takenBack(entries, ({ turn }) => !kept.has(turn));
  return addNote(marked, "", "neutral", "The conversation was rewound.");
}

/**
 * @param {Transcript} entries
 * @param {(turn: Entry) => boolean} isGone
 */
const takenBack = (entries, isGone) =>
  entries.map((entry) => (entry.kind === "turn" ? { ...entry, takenBack: isGone(entry) } : entry));
