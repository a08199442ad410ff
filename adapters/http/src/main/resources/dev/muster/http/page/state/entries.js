// @ts-check
/** @file A member's stream as a list of entries, of which only the newest are kept. */
/** @import {ToolCall} from "../net/types.js" */
/** @import {Tone} from "./labels.js" */

const MOST_ENTRIES = 200;
const MOST_CHARACTERS = 300_000;

/**
 * @typedef {object} Entry
 * @property {number} key counts from 0, so the first tells whether any were dropped
 * @property {"turn" | "text" | "reasoning" | "tool" | "note"} kind
 * @property {string} turn
 * @property {string} text a turn's prompt, a tool's output, or what was said
 * @property {number} [iteration] of a turn
 * @property {string} [purpose] of a turn
 * @property {string} [parent] of a turn: the one that it followed in the conversation
 * @property {boolean} [takenBack] of a turn
 * @property {ToolCall} [call] of a tool
 * @property {string} [state] of a tool
 * @property {string} [request] of a tool: its permission request
 * @property {boolean} [started] of a tool; an agent may ask about one that it never starts
 * @property {Tone} [tone] of a note
 */

/**
 * @param {Entry[]} entries
 * @param {Omit<Entry, "key">} entry
 */
export const appendEntry = (entries, entry) =>
  dropOldest([...entries, { ...entry, key: (entries.at(-1)?.key ?? -1) + 1 }]);

/**
 * @param {Entry[]} entries
 * @param {Entry | undefined} entry
 * @param {Partial<Entry>} values
 */
export const updateEntry = (entries, entry, values) =>
  entry
    ? dropOldest(entries.map((each) => (each === entry ? { ...each, ...values } : each)))
    : entries;

/** @param {Entry[]} entries */
function dropOldest(entries) {
  let size = 0;
  const lastDropped = entries.findLastIndex((entry, index) => {
    size += entry.text.length + (entry.call?.input.length ?? 0);
    const kept = entries.length - index;
    return kept > 1 && (kept > MOST_ENTRIES || size > MOST_CHARACTERS);
  });
  return entries.slice(lastDropped + 1);
}
