/** Reserved for runs driven by Temporal. It has no API yet. */
package dev.muster.temporal;
