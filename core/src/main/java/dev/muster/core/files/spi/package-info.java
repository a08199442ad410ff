/** The port through which Muster learns of changed files. */
package dev.muster.core.files.spi;
