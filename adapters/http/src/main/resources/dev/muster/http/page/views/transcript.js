// @ts-check
/** @file A member's turns, text, reasoning and tools. */
import { h, memoized } from "../dom/h.js";
import { humanize, toolState } from "../state/labels.js";
import { excerpt } from "./controls.js";
import { markdown } from "./markdown.js";
import { requestView } from "./request.js";
/** @import {View} from "../dom/h.js" */
/** @import {Entry} from "../state/entries.js" */

export const transcriptView = memoized((/** @type {Entry[]} */ entries) =>
  h(
    "div.transcript",
    {},
    entries[0]?.key !== 0 && h("p.remark.neutral", {}, "Earlier activity is under History."),
    entries.map(entryView),
  ),
);

const entryView = memoized((/** @type {Entry} */ entry) => VIEWS[entry.kind](entry));

/** @param {Entry} turn */
export const turnTitle = (turn) =>
  turn.purpose ? `Iteration ${turn.iteration} · ${humanize(turn.purpose)}` : "A turn";

/** @type {Record<Entry["kind"], (entry: Entry) => View>} */
const VIEWS = {
  turn: (entry) =>
    h(
      "details.turn",
      { key: entry.key },
      h(
        "summary",
        { title: "Show the prompt" },
        turnTitle(entry),
        entry.takenBack && h("span.badge.warn", {}, "Taken back"),
      ),
      excerpt("The prompt", entry.text || "The prompt has not been sent."),
    ),
  text: ({ key, text }) => markdown(text, { key, class: "said" }),
  reasoning: ({ key, text }) =>
    h("p.reasoning.prose", { key }, h("span.unseen", {}, "Reasoning: "), text),
  note: ({ key, text, tone }) => h("p.remark", { key, class: tone }, text),
  tool: ({ key, call, state = "", text }) => {
    const status = toolState(state);
    const verb = call?.kind === "execute" ? "Run" : humanize(call?.kind ?? "");
    return h(
      "details.tool",
      { key },
      h(
        "summary",
        {},
        !call?.title.toLowerCase().startsWith(verb.toLowerCase()) && h("span.quiet", {}, verb),
        h("code.clip.grow", { title: call?.title }, call?.title),
        h("span.toned", { class: status.tone }, status.text),
      ),
      call && requestView(call),
      text && excerpt(state === "denied" ? "Reason" : "Output", text),
    );
  },
};
