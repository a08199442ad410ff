/** The file system's part in a permission decision. Not API. */
package dev.muster.core.permission.internal;
