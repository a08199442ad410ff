/** A Journal on SQLite. */
package dev.muster.jdbc;
