/** Pure functions on lines of text. */
package dev.muster.checkpoint.text.internal;
