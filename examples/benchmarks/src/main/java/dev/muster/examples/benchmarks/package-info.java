/** The benchmarks that {@code examples/benchmarks/run} runs. */
package dev.muster.examples.benchmarks;
