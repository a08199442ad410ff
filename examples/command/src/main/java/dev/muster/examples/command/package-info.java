/** The {@code muster} command: a host that uses the public API alone. */
package dev.muster.examples.command;
