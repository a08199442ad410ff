/** Pure helpers for the machines of Muster's own modules. Not API. */
package dev.muster.core.machine.internal;
