package dev.muster.checkpoint.git.internal;

import java.util.Optional;

/**
 * What a repository had checked out. Its components' names are a stored format.
 *
 * @param branch the ref's whole name, or the empty string if detached; empty if it was not recorded
 * @param commit empty before the first one
 */
public record CheckoutHead(Optional<String> branch, Optional<String> commit) {}
