// @ts-check
/** @file An event stream that reconnects. It uses fetch, since EventSource cannot send a token. */
import { messageOf, statusOf } from "./client.js";
import { withSlot } from "./slots.js";
import { frameReader } from "./sse.js";
/** @import {Client} from "./client.js" */
/** @import {Frame} from "./sse.js" */

const FIRST_DELAY_MS = 250;
const LONGEST_DELAY_MS = 10_000;
/** The server sends a comment every 10 s, so this much silence is a dead connection. */
const SILENCE_MS = 30_000;
/** A connection that lasted this long starts the back-off anew. */
const STEADY_MS = 5_000;
/** A stream that has no slot reads for a moment, and rests for longer if it is up to date. */
const [POLL_MS, REST_MS] = [200, 1000];

/** @typedef {{state: "connecting" | "live" | "lost" | "gone", reason?: string}} Link */
/** @typedef {ReturnType<typeof stream>} Stream */

/**
 * A stream that is not yet open. Each `open` goes on from the last event that was handed over.
 * @param {Client} api
 * @param {string} route
 * @param {{frames: (frames: Frame[]) => void, link: (link: Link) => void}} listener
 */
export function stream(api, route, listener) {
  let lastId = "";
  let delay = FIRST_DELAY_MS;
  let timer = 0;
  let live = false;
  /** @type {AbortController | null} */
  let current = null;

  function close() {
    clearTimeout(timer);
    current?.abort();
    current = null;
  }

  /** Connects now, in place of any connection or wait. */
  function open() {
    live = false;
    connect();
  }

  async function connect() {
    close();
    const attempt = (current = new AbortController());
    const began = performance.now();
    const firstId = lastId;
    let polled = false;
    const error = await withSlot((hasSlot) => read(attempt, (polled = !hasSlot))).catch(
      (/** @type {unknown} */ thrown) => thrown,
    );
    if (current !== attempt) return;
    close();
    if (polled && !error) {
      delay = FIRST_DELAY_MS;
      timer = setTimeout(connect, lastId === firstId ? REST_MS : 0);
      return;
    }
    const status = statusOf(error);
    if (status >= 400 && status < 500) {
      listener.link({ state: "gone", reason: messageOf(error) });
      return;
    }
    listener.link({ state: "lost", reason: status ? messageOf(error) : "" });
    if (performance.now() - began > STEADY_MS) delay = FIRST_DELAY_MS;
    timer = setTimeout(open, delay * (0.75 + Math.random() / 4));
    delay = Math.min(2 * delay, LONGEST_DELAY_MS);
  }

  /**
   * @param {AbortController} attempt
   * @param {boolean} polls
   */
  async function read(attempt, polls) {
    if (current !== attempt) return;
    const watch = () => {
      clearTimeout(timer);
      timer = setTimeout(() => attempt.abort(), SILENCE_MS);
    };
    watch();
    const headers = { Accept: "text/event-stream", ...(lastId && { "Last-Event-ID": lastId }) };
    const query = polls ? `?millis=${POLL_MS}` : "";
    const { body } = await api.open(route + query, { headers, signal: attempt.signal });
    if (!body || current !== attempt) return;
    if (!live) listener.link({ state: "live" });
    live = true;
    const reader = body.pipeThrough(new TextDecoderStream()).getReader();
    const framesIn = frameReader();
    for (;;) {
      const piece = await reader.read();
      if (piece.done || current !== attempt) return;
      watch();
      const frames = framesIn(piece.value);
      if (frames.length > 0) listener.frames(frames);
      lastId = frames.findLast((frame) => frame.id !== null)?.id ?? lastId;
    }
  }

  return { open, close };
}
