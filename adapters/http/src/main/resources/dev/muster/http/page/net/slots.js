// @ts-check
/** @file Shares lasting connections among tabs. A browser allows six to a server, for all tabs. */

/** Two are left for the user's commands, and for the tabs that have no slot. */
const SLOTS = 4;

/**
 * Does the work with a slot if one is free, and else without. A hidden tab may take only the first,
 * so that the others are left for tabs that somebody is looking at.
 * @template T
 * @param {(hasSlot: boolean) => Promise<T>} work
 * @returns {Promise<T>}
 */
export async function withSlot(work) {
  for (let slot = document.hidden ? 1 : SLOTS; slot > 0; slot--) {
    const done = await navigator.locks
      ?.request(`muster.slot.${slot}`, { ifAvailable: true }, (lock) => {
        return lock && Promise.allSettled([work(true)]);
      })
      // An embedded browser may refuse locks.
      .catch(() => null);
    if (done?.[0].status === "rejected") throw done[0].reason;
    if (done) return done[0].value;
  }
  return work(false);
}
