// @ts-check
/** @file What the user has sent to a run, and who has had it in a prompt. */
/** @import {RunEvent} from "../net/types.js" */

const MOST_KEPT = 20;

/** @typedef {{key: number, to: string | null, text: string, readBy: string[]}} SentMessage */

/**
 * @param {SentMessage[]} sent
 * @param {RunEvent} event
 * @returns {SentMessage[]}
 */
export function addToSent(sent, { type, position, data }) {
  if (type === "run.message_sent")
    return [...sent, { key: position, to: data.member, text: data.text, readBy: [] }].slice(
      -MOST_KEPT,
    );
  if (type !== "run.member_turn_requested") return sent;
  return sent.map((message) =>
    (message.to ?? data.member) === data.member && !message.readBy.includes(data.member)
      ? { ...message, readBy: [...message.readBy, data.member] }
      : message,
  );
}
