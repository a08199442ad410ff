/** The port for work that must finish before or after a turn. */
package dev.muster.core.session.spi;
