package dev.muster.harness;

/**
 * An event in the journal, read from its stored text and not through the engine's codec.
 *
 * @param decided the true time at which the machine recorded it
 */
record StoredEvent(String stream, String type, String json, long decided) {
  boolean is(Class<?> kind) {
    return type.equals(kind.getSimpleName());
  }

  /** This event from the given field on, to get at a name that also occurs further out. */
  StoredEvent inside(String name) {
    return new StoredEvent(stream, type, json.substring(json.indexOf('"' + name + "\":")), decided);
  }

  /** The first string, number or boolean under this name, at any depth; empty if there is none. */
  String field(String name) {
    String key = '"' + name + "\":";
    int at = json.indexOf(key);
    if (at < 0) {
      return "";
    }
    at += key.length();
    boolean quoted = json.charAt(at) == '"';
    String ends = quoted ? "\"" : ",}";
    StringBuilder value = new StringBuilder();
    for (int i = quoted ? at + 1 : at; ends.indexOf(json.charAt(i)) < 0; i++) {
      char next = json.charAt(i);
      if (next == '\\') {
        // The simulated agent writes no control character but the line break.
        next = json.charAt(++i);
        next = next == 'n' ? '\n' : next;
      }
      value.append(next);
    }
    return value.toString();
  }

  @Override
  public String toString() {
    return type + " " + json;
  }
}
