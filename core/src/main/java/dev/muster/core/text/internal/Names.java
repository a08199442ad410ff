package dev.muster.core.text.internal;

import java.text.Normalizer;
import java.util.Locale;
import java.util.regex.Pattern;

/** How names are compared. */
public final class Names {
  private static final Pattern SPACES = Pattern.compile("\\s+");

  private Names() {}

  /** Equal for names that differ only in letter case, spacing or Unicode form. */
  public static String key(String name) {
    String spaced =
        SPACES.matcher(Normalizer.normalize(name, Normalizer.Form.NFKC).strip()).replaceAll(" ");
    return spaced.toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
  }
}
