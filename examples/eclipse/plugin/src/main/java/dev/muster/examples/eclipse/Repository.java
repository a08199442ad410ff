package dev.muster.examples.eclipse;

import dev.muster.orchestration.Muster;
import java.nio.file.Path;
import org.eclipse.core.resources.IProject;

/**
 * A git repository with its {@link Muster}, as reached through one of its Eclipse projects.
 *
 * @param state the folder that Muster keeps for it, outside the work tree
 */
record Repository(IProject project, Path root, Path state, Muster muster) {}
