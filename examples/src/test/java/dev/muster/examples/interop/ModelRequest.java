package dev.muster.examples.interop;

/**
 * What a real agent asked of the scripted model.
 *
 * @param model the model's name
 * @param conversation the text of every message but the agent's system prompt, oldest first
 * @param prompt the text of the newest message from the user
 * @param afterTool whether the newest message is a tool's result
 */
record ModelRequest(String model, String conversation, String prompt, boolean afterTool) {}
