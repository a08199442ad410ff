/** Copies of a project in which agents that may not edit cannot change the original. */
package dev.muster.core.checkout.internal;
