package dev.muster.convergence.radar.internal.domain;

import dev.muster.convergence.collision.domain.Overlap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/**
 * Digests of what a collision is about, which leave out line numbers and the two sides' new text.
 * Signatures are stored, so these must not change.
 */
final class OverlapFingerprints {
  private OverlapFingerprints() {}

  /** One fingerprint for each spot of each file, or for the file if it has none. */
  static List<String> of(List<Overlap> files) {
    List<String> fingerprints = new ArrayList<>();
    for (Overlap file : files) {
      Map<String, Integer> repeats = new HashMap<>();
      for (String spot : file.spots().isEmpty() ? List.of("") : file.spots()) {
        String nth = repeats.merge(spot, 1, Integer::sum).toString();
        fingerprints.add(
            digest(List.of(file.path(), file.severity().name(), file.kind(), spot, nth)));
      }
    }
    return fingerprints;
  }

  static String signature(List<Overlap> files) {
    return digest(of(files));
  }

  /** FNV-1a over UTF-16 units, in 64 bits. */
  private static String digest(List<String> parts) {
    long hash = 0xcbf29ce484222325L;
    for (String part : parts) {
      for (int i = 0; i <= part.length(); i++) {
        hash = (hash ^ (i < part.length() ? part.charAt(i) : 0x10000)) * 0x100000001b3L;
      }
    }
    return HexFormat.of().toHexDigits(hash);
  }
}
