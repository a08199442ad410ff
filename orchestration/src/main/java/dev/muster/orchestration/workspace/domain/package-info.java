/** A workspace's address, its saves, and what comes of merging them. */
package dev.muster.orchestration.workspace.domain;
