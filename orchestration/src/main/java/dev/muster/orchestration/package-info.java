/** Teams of agents that plan, work and judge on a git branch. */
package dev.muster.orchestration;
