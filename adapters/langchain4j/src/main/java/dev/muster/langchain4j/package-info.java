/** Reserved for an agent built on LangChain4j chat models. It has no API yet. */
package dev.muster.langchain4j;
