/** How an agent's requests to use a tool are answered. */
package dev.muster.core.permission.domain;
