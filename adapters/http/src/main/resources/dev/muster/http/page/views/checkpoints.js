// @ts-check
/** @file The timeline of a run's checkpoints, newest first. */
import { h } from "../dom/h.js";
import { button, empty, note, whenLoaded } from "./controls.js";
import { paged } from "./lists.js";
import { clock, clockText } from "./time.js";
import { turnTitle } from "./transcript.js";
/** @import {Commands} from "../app/app.js" */
/** @import {Checkpoint} from "../net/types.js" */
/** @import {RunState} from "../state/types.js" */

/**
 * @param {RunState} run
 * @param {boolean} canRewindRun
 * @param {Commands} commands
 */
export const checkpointsView = (run, canRewindRun, commands) =>
  h(
    "div.stack.narrow",
    { key: "checkpoints" },
    h(
      "div.row",
      {},
      h(
        "p.quiet.grow.lead",
        {},
        "One is taken before each turn. You see the diff before anything changes.",
      ),
      button("Undo the last rewind…", () => commands.planRewind(null, ""), { look: "slim" }),
      canRewindRun && button("Rewind the run…", commands.showRewindRun, { look: "slim" }),
    ),
    run.rewound && note(run.partly ? "warn" : "good", run.rewound),
    whenLoaded(run.checkpoints, "checkpoints", ({ checkpoints }) => {
      if (checkpoints.length === 0)
        return empty(
          "No checkpoints",
          "There is none before the first turn, or if the host turned them off.",
        );
      const { shown, pager } = paged([...checkpoints].reverse(), run.page, (page) =>
        commands.adjust({ page }),
      );
      return [
        pager,
        h(
          "ol.timeline.card",
          {},
          shown.map((checkpoint) => item(checkpoint, run, commands)),
        ),
      ];
    }),
  );

/**
 * @param {Checkpoint} checkpoint
 * @param {RunState} run
 * @param {Commands} commands
 */
function item(checkpoint, run, commands) {
  const { id, at, member, canCode, canConversation } = checkpoint;
  const turn = run.transcripts
    .get(member ?? "")
    ?.find((entry) => entry.kind === "turn" && entry.turn === id);
  const what = checkpoint.turn
    ? `Before ${member}’s turn`
    : `Saved${checkpoint.saved ? " by a rewind" : ""} for ${member ?? "the team"}`;
  const reach = [canCode && "files", canConversation && "conversation"]
    .filter(Boolean)
    .join(" and ");
  const scope = canCode && canConversation ? "both" : canCode ? "code" : "conversation";
  return h(
    "li",
    { key: id, class: canCode ? "active" : "neutral" },
    clock(at),
    h("span.rail", {}, h("span.dot")),
    h(
      "div.grow",
      {},
      h("strong", {}, what),
      h(
        "p.quiet.small",
        {},
        [turn && turnTitle(turn), reach ? `Takes back ${reach}` : "Nothing can be taken back now"]
          .filter(Boolean)
          .join(" · "),
      ),
    ),
    button("Rewind…", () => commands.planRewind(checkpoint, scope), {
      look: "slim",
      icon: "rewind",
      label: `Rewind… ${what}, ${clockText(at)}`,
      off: !reach,
    }),
  );
}
