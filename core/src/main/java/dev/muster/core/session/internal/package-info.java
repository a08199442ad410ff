/** Carries out the session machine's effects. Not API. */
package dev.muster.core.session.internal;
