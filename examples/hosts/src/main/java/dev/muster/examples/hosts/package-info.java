@org.jspecify.annotations.NullMarked
package dev.muster.examples.hosts;
