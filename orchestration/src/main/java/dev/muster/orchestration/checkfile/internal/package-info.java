/** Which files a run's checks are made of, and how each is put back. Not API. */
package dev.muster.orchestration.checkfile.internal;
