// @ts-check
/** @file What the radar's report says about one worktree. */
/** @import {Collisions} from "../net/types.js" */

/** @typedef {ReturnType<typeof overlapsOf>} Overlaps */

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
  return {
    pairs,
    againstBase,
    unknown: [...new Set(unknown)],
    hot: againstBase.length > 0 || pairs.some(({ severity }) => severity === "hot"),
    files: new Set([...pairs.flatMap(({ files }) => files), ...againstBase].map(({ path }) => path))
      .size,
  };
}

/** @param {Collisions | null | undefined} report */
export const hotPairs = (report) =>
  report?.collisions.filter(({ severity }) => severity === "hot").length ?? 0;
