/** What a check found. */
package dev.muster.orchestration.gate.domain;
