// @ts-check
/**
 * @file Brings the document in line with a view, touching only what differs. Elements outlive
 * updates, and so do the focus, scroll position, selection and half-typed text in them.
 */
/** @import {View} from "./h.js" */

const SVG = "http://www.w3.org/2000/svg";
const PROPERTIES = new Set(["value", "checked", "selected"]);

/** @type {WeakMap<Node, View>} */
const shown = new WeakMap();

/**
 * @param {Element} root
 * @param {View} view its only child
 */
export function patch(root, view) {
  /** @type {(() => void)[]} */
  const afterwards = [];
  patchChildren(root, [view], afterwards);
  afterwards.forEach((call) => call());
}

/**
 * @param {Element} parent
 * @param {(View | string)[]} children
 * @param {(() => void)[]} afterwards
 */
function patchChildren(parent, children, afterwards) {
  const old = [...parent.childNodes];
  const oldNames = namesOf(old.map((node) => shown.get(node) ?? ""));
  const spare = new Map(old.map((node, index) => [oldNames[index], node]));
  const names = namesOf(children);
  const nodes = children.map((child, index) => {
    const node = spare.get(names[index]) ?? create(child);
    spare.delete(names[index]);
    return { node, child };
  });
  // Removing first means that no survivor has to move, which would cost it the focus.
  spare.forEach((node) => node.remove());
  let next = parent.firstChild;
  for (const { node, child } of nodes) {
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
    if (typeof child === "string") patchText(/** @type {Text} */ (node), child);
    else patchElement(/** @type {Element} */ (node), child, afterwards);
  }
}

/**
 * Names each child by its key, or else by its place among those with none.
 * @param {(View | string)[]} children
 */
function namesOf(children) {
  let place = 0;
  return children.map((child) => {
    if (typeof child === "string") return `#${place++}`;
    const { key } = child.props;
    return key === undefined ? `${child.tag}#${place++}` : `${child.tag}=${key}`;
  });
}

/** @param {View | string} child */
function create(child) {
  if (typeof child === "string") return document.createTextNode("");
  return child.tag === "svg" || child.tag === "path"
    ? document.createElementNS(SVG, child.tag)
    : document.createElement(child.tag);
}

/**
 * @param {Text} node
 * @param {string} text
 */
function patchText(node, text) {
  if (node.data === text) return;
  // Appending keeps a selection in text that is still streaming.
  if (text.startsWith(node.data)) node.appendData(text.slice(node.length));
  else node.data = text;
}

/**
 * @param {Element} element
 * @param {View} view
 * @param {(() => void)[]} afterwards
 */
function patchElement(element, view, afterwards) {
  const before = shown.get(element);
  if (before === view) return;
  shown.set(element, view);
  const old = before?.props ?? {};
  for (const name of Object.keys({ ...old, ...view.props })) {
    if (PROPERTIES.has(name) || old[name] !== view.props[name])
      set(element, name, view.props[name]);
  }
  // A custom element draws its own.
  if (!view.tag.includes("-")) patchChildren(element, view.children, afterwards);
  const { afterUpdate } = view.props;
  if (typeof afterUpdate === "function") afterwards.push(() => afterUpdate(element));
}

/**
 * @param {Element} element
 * @param {string} name
 * @param {unknown} value
 */
function set(element, name, value) {
  if (name === "key" || name === "afterUpdate") return;
  if (name.startsWith("on")) {
    Reflect.set(element, name, typeof value === "function" ? value : null);
  } else if (PROPERTIES.has(name)) {
    if (Reflect.get(element, name) !== value) Reflect.set(element, name, value);
  } else if (value === undefined || value === null) {
    element.removeAttribute(name);
  } else if (typeof value === "boolean" && !name.startsWith("aria-")) {
    element.toggleAttribute(name, value);
  } else {
    element.setAttribute(name, String(value));
  }
}
