// @ts-check
/** @file Has the server parse Markdown: many texts in one request, and none of them twice. */
/** @import {Client} from "./client.js" */
/** @import {MarkdownNode} from "./types.js" */

const MOST_TEXTS = 100;
/** JSON takes up to six bytes for a character, and a request has room for 1 MiB. */
const MOST_CHARACTERS = 150_000;
const KEPT_CHARACTERS = 2_000_000;

/** @typedef {ReturnType<typeof markdownParser>} MarkdownParser */

/** @param {Client} api */
export function markdownParser(api) {
  /** @type {Map<string, MarkdownNode[]>} oldest first */
  const parsed = new Map();
  let kept = 0;
  /** @type {{text: string, done: (nodes: MarkdownNode[] | null) => void}[]} */
  const waiting = [];
  let asking = false;

  async function ask() {
    while (waiting.length > 0) {
      let size = 0;
      const over = waiting.findIndex(
        ({ text }, at) => (size += text.length) > MOST_CHARACTERS || at === MOST_TEXTS,
      );
      const batch = waiting.splice(0, over < 0 ? waiting.length : Math.max(1, over));
      const texts = batch.map(({ text }) => text);
      const answer = await api.call("POST", "/markdown", { texts }).catch(() => null);
      batch.forEach(({ text, done }, at) => {
        if (answer) keep(text, answer.documents[at]);
        done(answer?.documents[at] ?? null);
      });
    }
    asking = false;
  }

  /**
   * @param {string} text
   * @param {MarkdownNode[]} nodes
   */
  function keep(text, nodes) {
    if (!parsed.has(text)) kept += text.length;
    parsed.set(text, nodes);
    for (const old of parsed.keys()) {
      if (kept <= KEPT_CHARACTERS) break;
      parsed.delete(old);
      kept -= old.length;
    }
  }

  return {
    /** @param {string} text */
    known: (text) => parsed.get(text),

    /**
     * @param {string} text
     * @returns {Promise<MarkdownNode[] | null>} null if the server did not answer
     */
    parse: (text) =>
      new Promise((done) => {
        waiting.push({ text, done });
        if (!asking) queueMicrotask(ask);
        asking = true;
      }),
  };
}
