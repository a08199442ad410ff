// @ts-check
/** @file The box at the foot of a run: a message while it works, and Go on once it has ended. */
import { h } from "../dom/h.js";
import { count } from "../state/labels.js";
import { roster } from "../state/roster.js";
import {
  badge,
  button,
  failure,
  select,
  submitOnControlEnter,
  submitting,
  withValue,
} from "./controls.js";
/** @import {Commands} from "../app/app.js" */
/** @import {Run} from "../net/types.js" */
/** @import {SentMessage} from "../state/messages.js" */
/** @import {RunState, State} from "../state/types.js" */

const MOST_SENT = 3;

/**
 * Both have the same shape, so that the box keeps its focus if the run ends while the user types.
 * @param {State} state
 * @param {RunState} run
 * @param {Run} detail
 * @param {Commands} commands
 */
export function composerView({ tasks }, run, detail, commands) {
  const ended = detail.outcome !== null;
  const task = ended ? tasks["go on"] : tasks.message;
  /** @type {[string, string][]} */
  const recipients = roster(detail).map(({ name }) => [name, `To ${name}`]);
  const sent = run.sent.filter(
    (message, at) => message.readBy.length === 0 || (!ended && at === run.sent.length - 1),
  );
  return h(
    "form.composer",
    {
      "aria-label": ended ? "Go on" : "Send a message",
      onsubmit: submitting(ended ? () => commands.goOn({}) : commands.send),
    },
    failure(task?.error),
    sent.length > 0 &&
      h(
        "ul.sent",
        { "aria-label": "Your messages" },
        sent.slice(-MOST_SENT).map((message) => sentView(message, ended)),
      ),
    ended && commentsView(run, commands),
    h(
      "div.entry",
      {},
      !ended &&
        select(
          { "aria-label": "Recipient" },
          [["", "To the team"], ...recipients],
          run.recipient,
          (recipient) => commands.adjust({ recipient }),
        ),
      h("textarea.input", {
        id: "message",
        rows: 1,
        "aria-label": ended ? "What the team should do next" : "Message",
        placeholder: ended ? "What should the team do next?" : "Message",
        value: run.message,
        oninput: withValue((message) => commands.adjust({ message })),
        onkeydown: submitOnControlEnter,
      }),
      button(ended ? "Go on" : "Send", "submit", {
        off: task?.busy,
        look: ended && (run.message || run.comments.length > 0) ? "solid active" : "",
      }),
    ),
  );
}

/**
 * @param {RunState} run
 * @param {Commands} commands
 */
export const commentsView = ({ comments }, commands) =>
  comments.length > 0 &&
  h(
    "div.row.small",
    {},
    h("span.quiet", {}, `${count(comments.length, "line comment")} will be sent too.`),
    button("Discard", () => commands.adjust({ comments: [] }), {
      look: "plain slim",
      label: "Discard the comments",
    }),
  );

/**
 * @param {SentMessage} message
 * @param {boolean} ended
 */
const sentView = ({ key, to, text, readBy }, ended) =>
  h(
    "li",
    { key },
    h("span.clip.grow", {}, h("span.quiet", {}, `To ${to ?? "the team"}: `), text.slice(0, 300)),
    badge(
      readBy.length > 0
        ? { text: `Read by ${readBy[0]}${readBy[1] ? ` +${readBy.length - 1}` : ""}`, tone: "good" }
        : { text: ended ? "Not read" : "Queued", tone: "warn" },
    ),
  );
