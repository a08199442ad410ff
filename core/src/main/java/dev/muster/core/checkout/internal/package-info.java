/** Copies of a project in which agents that may not edit can do no harm. */
package dev.muster.core.checkout.internal;
