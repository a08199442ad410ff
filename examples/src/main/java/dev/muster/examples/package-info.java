/** The muster command and small hosts. */
package dev.muster.examples;
