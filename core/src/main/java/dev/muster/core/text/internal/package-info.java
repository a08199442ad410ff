/** Pure text helpers that Muster's modules share. Not API. */
package dev.muster.core.text.internal;
