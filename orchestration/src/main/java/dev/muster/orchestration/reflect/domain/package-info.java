/** The reflect cycle (plan, work, judge), its prompts, and the readers of the replies to them. */
package dev.muster.orchestration.reflect.domain;
