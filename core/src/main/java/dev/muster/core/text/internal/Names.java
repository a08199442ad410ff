package dev.muster.core.text.internal;

import java.text.Normalizer;
import java.util.Locale;

/** How names are compared. */
public final class Names {
  private Names() {}

  /** Equal for names that differ only in letter case, spacing or Unicode form. */
  public static String key(String name) {
    String spaced =
        Normalizer.normalize(name, Normalizer.Form.NFKC).strip().replaceAll("\\s+", " ");
    return spaced.toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
  }
}
