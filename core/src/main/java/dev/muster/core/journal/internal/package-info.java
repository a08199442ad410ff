/** The journal that lives in memory. Not API. */
package dev.muster.core.journal.internal;
