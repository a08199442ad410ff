/** The shape that every pure machine shares. */
package dev.muster.core.machine.domain;
