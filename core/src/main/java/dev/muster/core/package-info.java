/** The few types that every module shares. */
package dev.muster.core;
