/** The change that agents have made, and applying it to the user's checkout. */
package dev.muster.orchestration.apply.domain;
