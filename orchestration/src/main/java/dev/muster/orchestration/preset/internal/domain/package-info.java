/** The formats of team files, as pure functions of their text. */
package dev.muster.orchestration.preset.internal.domain;
