/** The one JSON mapper of Muster's modules. Not API. */
package dev.muster.core.json.internal;
