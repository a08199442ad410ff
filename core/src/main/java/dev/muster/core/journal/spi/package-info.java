/** The port behind which sessions and runs are stored. */
package dev.muster.core.journal.spi;
