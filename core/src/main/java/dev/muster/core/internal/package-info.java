/** Exceptions and futures, for Muster's modules. Not API. */
package dev.muster.core.internal;
