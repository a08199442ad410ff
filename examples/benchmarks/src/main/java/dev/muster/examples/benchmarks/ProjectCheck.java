package dev.muster.examples.benchmarks;

import java.util.Optional;

/** The shell commands that prepare a project's checkout and check it. */
record ProjectCheck(String command, Optional<String> setup) {}
