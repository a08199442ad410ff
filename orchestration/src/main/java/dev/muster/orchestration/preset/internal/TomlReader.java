package dev.muster.orchestration.preset.internal;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.util.JsonRecyclerPools;
import com.fasterxml.jackson.dataformat.toml.TomlFactory;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.preset.internal.domain.AgentSettings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** TOML as an agent's settings. */
final class TomlReader {
  private static final int DEEPEST = 32;

  private TomlReader() {}

  static AgentSettings read(String text) throws Unreadable {
    TomlFactory factory =
        TomlFactory.builder()
            // The default pool is a thread-local, which would outlive us on a host's threads.
            .recyclerPool(JsonRecyclerPools.nonRecyclingPool())
            .streamReadConstraints(StreamReadConstraints.builder().maxNestingDepth(DEEPEST).build())
            .build();
    try (JsonParser in = factory.createParser(text)) {
      in.nextToken();
      return (AgentSettings) value(in, 0);
    } catch (JsonProcessingException e) {
      JsonLocation at = e.getLocation();
      String where = at == null || at.getLineNr() < 1 ? "" : " at line " + at.getLineNr();
      String what = String.valueOf(e.getOriginalMessage()).split(", from `", 2)[0];
      throw new Unreadable("it is not valid TOML" + where + ": " + Excerpts.line(what, 160), e);
    } catch (IOException e) {
      throw Unreadable.of(e);
    }
  }

  private static Object value(JsonParser in, int depth) throws IOException, Unreadable {
    // The library bounds brackets, but not the parts of a dotted key.
    if (depth > DEEPEST) {
      throw new Unreadable("it is nested deeper than the limit of " + DEEPEST);
    }
    if (in.currentToken() == JsonToken.START_OBJECT) {
      List<AgentSettings.Setting> settings = new ArrayList<>();
      while (in.nextToken() != JsonToken.END_OBJECT) {
        String key = in.currentName();
        in.nextToken();
        settings.add(new AgentSettings.Setting(key, value(in, depth + 1)));
      }
      return new AgentSettings(settings);
    }
    if (in.currentToken() == JsonToken.START_ARRAY) {
      List<Object> list = new ArrayList<>();
      while (in.nextToken() != JsonToken.END_ARRAY) {
        list.add(value(in, depth + 1));
      }
      return List.copyOf(list);
    }
    return in.getText();
  }
}
