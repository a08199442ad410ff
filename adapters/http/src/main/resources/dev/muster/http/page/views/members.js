// @ts-check
/** @file A card for each member, with its state and its stream. */
import { h } from "../dom/h.js";
import { roster } from "../state/roster.js";
import { humanize, purpose, turnOutcome } from "../state/labels.js";
import { badge, button, failure } from "./controls.js";
import { transcriptView } from "./transcript.js";
import { overlapsChip } from "./worktrees.js";
/** @import {Commands} from "../app/app.js" */
/** @import {Member, Run} from "../net/types.js" */
/** @import {Transcript} from "../state/transcript.js" */
/** @import {ProjectState, RunState, State} from "../state/types.js" */
/** @import {Status} from "../state/labels.js" */

/**
 * @param {State} state
 * @param {ProjectState} project
 * @param {RunState} run
 * @param {Run} detail
 * @param {Commands} commands
 */
export function membersView({ tasks }, project, run, detail, commands) {
  /** @param {Member} member */
  function card(member) {
    const { name, role, model, session, worktree } = member;
    const transcript = run.transcripts.get(name) ?? [];
    const asking = project.permissions.some(
      (request) => request.run === run.id && request.member === name,
    );
    const stopping = tasks[`stop ${name}`];
    const chip = worktree && overlapsChip(project.collisions, worktree, name, commands);
    const about = [role !== name && humanize(role), model].filter(Boolean).join(" · ");
    return h(
      "section.member.card",
      { key: name, "aria-label": name, tabindex: -1 },
      h(
        "header",
        {},
        h("h2.clip", { title: member.description || name }, name),
        badge(asking ? { text: "Needs you", tone: "warn" } : statusOf(member, transcript, detail)),
        member.working &&
          detail.controllable &&
          button("Stop", () => commands.stop(name), {
            look: "slim",
            icon: "stop",
            label: `Stop ${name}`,
            off: stopping?.busy,
          }),
      ),
      chip && h("div.chip", {}, chip),
      failure(stopping?.error),
      h(
        "div.stream",
        // Not a live region: a screen reader would never stop talking.
        { role: "group", "aria-label": `What ${name} said and did`, tabindex: 0 },
        transcript.length > 0
          ? transcriptView(transcript)
          : h(
              "p.empty",
              {},
              session ? "Loading…" : detail.outcome ? "It had no turn." : "No turn yet.",
            ),
      ),
      h(
        "footer",
        {},
        h("span.quiet.small.clip.grow", { title: about }, about),
        session &&
          button("History", () => commands.showHistory(name, session, []), {
            look: "plain slim",
            label: `History of ${name}`,
          }),
        button("Report a bug", () => commands.showReport(name, false), {
          look: "plain slim",
          label: `Report a bug in ${name}`,
        }),
      ),
    );
  }
  // The run's end must not take the page away from someone who is reading here.
  const stay = () => void (run.tab || commands.adjust({ tab: "members" }));
  return h(
    "div.members",
    { onpointerdown: stay, onwheel: stay, onkeydown: stay },
    roster(detail).map(card),
  );
}

/**
 * @param {Member} member
 * @param {Transcript} transcript
 * @param {Run} run
 * @returns {Status}
 */
function statusOf({ working, lastOutcome }, transcript, run) {
  if (run.abandoned && transcript.length > 0 && lastOutcome === null)
    return turnOutcome("interrupted");
  if (working && !run.outcome)
    return purpose(transcript.findLast((entry) => entry.purpose)?.purpose ?? "work");
  if (lastOutcome === null || (lastOutcome === "completed" && !run.outcome))
    return { text: "Idle", tone: "neutral" };
  return turnOutcome(lastOutcome);
}
