/** Workspaces on git. Not API. */
package dev.muster.orchestration.workspace.internal;
