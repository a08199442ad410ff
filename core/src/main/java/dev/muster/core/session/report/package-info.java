/** What a user attaches to a bug report. */
package dev.muster.core.session.report;
