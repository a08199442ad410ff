// @ts-check
/** @file Keeps the keyboard's place when the control that had it goes away. */

/**
 * Runs an update. If that removes the focused element, the focus goes to the nearest region
 * around it that is left. It never goes to another control, where a key could act by mistake.
 * @param {() => void} update
 */
export function keepingFocus(update) {
  const focused = document.activeElement;
  /** @type {HTMLElement[]} */
  const regions = [];
  for (let around = focused?.parentElement; around; around = around.parentElement) {
    if (around.hasAttribute("tabindex")) regions.push(around);
  }
  update();
  if (focused?.isConnected !== false || document.activeElement !== document.body) return;
  const region = regions.find((each) => each.isConnected) ?? document.querySelector("main");
  region?.focus({ preventScroll: true });
}

/**
 * Focuses what the next frame draws.
 * @param {() => HTMLElement | null | undefined} find
 */
export const focusSoon = (find) => requestAnimationFrame(() => find()?.focus());
