/** Reads what models reply: assignments, markers and scores. It knows nothing of runs. */
package dev.muster.orchestration.reply.internal.domain;
