/** The reflect cycle (plan, work, judge), which says who works next in a run. */
package dev.muster.orchestration.reflect.domain;
