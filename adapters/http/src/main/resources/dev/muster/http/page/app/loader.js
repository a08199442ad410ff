// @ts-check
/** @file Reads something again whenever asked, with at most one request under way. */
import { messageOf, statusOf } from "../net/client.js";
/** @import {Loaded} from "../state/types.js" */

/** Spares the server while a long run's events are replayed. */
const DELAY_MS = 100;
/** How often in a row a server's own failure is tried again, each after a rest twice as long. */
const RETRIES = 6;

/**
 * @template T
 * @param {() => Promise<T>} read
 * @param {(loaded: Loaded<T>) => void} deliver
 * @returns {() => void} a call during a request brings about one more
 */
export function loader(read, deliver) {
  /** @type {T | undefined} */
  let value;
  let reading = false;
  let wanted = false;

  return async () => {
    wanted = true;
    if (reading) return;
    reading = true;
    let failures = 0;
    while (wanted) {
      wanted = false;
      try {
        value = await read();
        failures = 0;
        deliver({ value });
      } catch (error) {
        deliver({ value, error: messageOf(error) });
        if (statusOf(error) >= 500 && failures < RETRIES) {
          failures++;
          wanted = true;
        }
      }
      await new Promise((resolve) => setTimeout(resolve, DELAY_MS * 2 ** failures));
    }
    reading = false;
  };
}
