// @ts-check
/** @file What the radar's report says about one worktree. */
/** @import {CollidingFile, Collisions} from "../net/types.js" */

/** @typedef {ReturnType<typeof overlapsOf>} Overlaps */

/**
 * Its severity; or "breaks", if git would take the merge and the result is broken.
 * @param {CollidingFile} file
 */
export const dangerOf = ({ kind, severity }) =>
  kind === "removed-name" || kind === "check" ? "breaks" : severity;

/**
 * @param {Collisions | null} report
 * @param {string | null} worktree
 */
export function overlapsOf(report, worktree) {
  const pairs = (report?.collisions ?? [])
    .filter(({ sessionA, sessionB }) => sessionA === worktree || sessionB === worktree)
    .map((pair) => ({ ...pair, peer: pair.sessionA === worktree ? pair.sessionB : pair.sessionA }))
    .sort((one, other) => Number(other.severity === "hot") - Number(one.severity === "hot"));
  const againstBase =
    report?.againstBase.find(({ session }) => session === worktree)?.overlaps ?? [];
  const unknown = (report?.unknown ?? [])
    .filter(({ sessions }) => sessions.length === 0 || sessions.includes(worktree ?? ""))
    .map(({ reason }) => reason);
  const all = [...pairs.flatMap(({ files }) => files), ...againstBase];
  return {
    pairs,
    againstBase,
    unknown: [...new Set(unknown)],
    conflicts: all.some((file) => dangerOf(file) === "hot"),
    breaks: all.some((file) => dangerOf(file) === "breaks"),
    files: new Set(all.filter(({ check }) => !check).map(({ path }) => path)).size,
  };
}

/** @param {Collisions | null | undefined} report */
export const hotPairs = (report) =>
  report?.collisions.filter(({ severity }) => severity === "hot").length ?? 0;
