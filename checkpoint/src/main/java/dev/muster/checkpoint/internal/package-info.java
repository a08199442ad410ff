/** What a run needs of its checkpoints beyond the API. Only orchestration may use it. */
package dev.muster.checkpoint.internal;
