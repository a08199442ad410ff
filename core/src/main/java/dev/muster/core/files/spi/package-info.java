/** The port through which Muster hears of changed files. */
package dev.muster.core.files.spi;
