package dev.muster.core.permission.domain;

/** What a person says to a permission request. */
public enum PermissionAnswer {
  DENY,
  ALLOW_ONCE,
  /** Allows it, and for the rest of the session all that its {@code PermissionGrant} covers. */
  ALLOW_ALWAYS
}
