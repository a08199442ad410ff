/** A project's chats: where each works, and what its session is given. */
package dev.muster.orchestration.chat.internal;
