/** The port through which a host decides permission requests. */
package dev.muster.core.permission.spi;
