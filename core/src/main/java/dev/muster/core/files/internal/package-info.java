/** Reading, writing and watching files, for Muster's own modules. Not API. */
package dev.muster.core.files.internal;
