/** What an agent reports while it works. */
package dev.muster.core.agent.domain;
