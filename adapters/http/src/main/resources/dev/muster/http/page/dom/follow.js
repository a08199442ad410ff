// @ts-check
/** @file Keeps each `.stream` at its end, unless the reader has scrolled up or selected in it. */

const SLACK_PX = 8;

/** @type {WeakMap<Element, {size: string, top: number}>} how each box that follows was left */
const left = new WeakMap();

/** @param {Element} box */
const sizeOf = (box) => `${box.clientWidth} ${box.clientHeight}`;

/** @param {Element} box */
const isAtEnd = (box) => box.scrollHeight - box.clientHeight - box.scrollTop <= SLACK_PX;

/**
 * Resizing the window takes a box off its end, though the reader has not scrolled.
 * @param {Element} box
 */
function wasOnlyResized(box) {
  const before = left.get(box);
  return !!before && before.size !== sizeOf(box) && box.scrollTop >= before.top;
}

/** @param {() => void} update */
export function keepingScrolledToEnd(update) {
  const streams = () => [...document.querySelectorAll(".stream")];
  const selection = document.getSelection();
  const selected = selection?.isCollapsed === false ? selection.anchorNode : null;
  const held = streams().filter(
    (box) => box.contains(selected) || !(isAtEnd(box) || wasOnlyResized(box)),
  );
  update();
  held.forEach((box) => left.delete(box));
  for (const box of streams().filter((each) => !held.includes(each))) {
    if (!isAtEnd(box)) box.scrollTop = box.scrollHeight;
    left.set(box, { size: sizeOf(box), top: box.scrollTop });
  }
}
