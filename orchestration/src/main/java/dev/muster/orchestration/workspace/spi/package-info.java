/** The port behind which git and the file system sit. */
package dev.muster.orchestration.workspace.spi;
