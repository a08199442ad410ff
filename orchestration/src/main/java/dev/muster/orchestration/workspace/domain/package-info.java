/** Where a run works, and the states that the place goes through. */
package dev.muster.orchestration.workspace.domain;
