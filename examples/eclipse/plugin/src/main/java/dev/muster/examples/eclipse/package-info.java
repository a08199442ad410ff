/** Chats, reviews and teams in Eclipse. {@code MusterPlugin} owns all that has a thread. */
@org.jspecify.annotations.NullMarked
package dev.muster.examples.eclipse;
