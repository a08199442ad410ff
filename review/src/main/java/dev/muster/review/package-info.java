/** The review panel: several agents review one change, and give one ranked list. */
package dev.muster.review;
