package dev.muster.core.json.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.muster.core.machine.internal.Added;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecordFormatTest {
  private static final String STORED =
      """
      {"name":"a","count":1,"isDone":true,"waited":"PT1S","cost":0.10,"note":null,\
      "tags":["x"],"sizes":{"k":2}}\
      """;

  record Sample(
      String name,
      int count,
      boolean isDone,
      Duration waited,
      BigDecimal cost,
      Optional<String> note,
      List<String> tags,
      Map<String, Integer> sizes,
      @Added Optional<String> later) {
    public boolean isEmpty() {
      return tags.isEmpty();
    }
  }

  private static Sample read(String json) throws JsonProcessingException {
    return Json.READER.forType(Sample.class).readValue(json);
  }

  @Test
  void aRecordIsItsComponentsAndAnAddedOneIsLeftOutWhileEmpty() throws Exception {
    Sample sample = read(STORED);

    assertThat(sample.later()).isEmpty();
    assertThat(Json.write(sample)).isEqualTo(STORED);
    String longer = STORED.replace("}}", "},\"later\":\"b\"}");
    assertThat(Json.write(read(longer))).isEqualTo(longer);
  }

  @Test
  void collectionsThatWereReadCannotBeChanged() throws Exception {
    Sample sample = read(STORED);

    assertThatThrownBy(sample.tags()::clear).isInstanceOf(UnsupportedOperationException.class);
    assertThatThrownBy(sample.sizes()::clear).isInstanceOf(UnsupportedOperationException.class);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "name":"a",  | ''
          "note":null, | ''
          "name":"a"   | "name":null
          "name":"a"   | "name":1
          "name":"a"   | "name":"a","other":1
          "name":"a"   | "name":"a","empty":true
          "count":1    | "count":"1"
          "count":1    | "count":1.5
          "count":1    | "count":null
          "count":1    | "count":3000000000
          true         | 1
          "PT1S"       | "soon"
          "PT1S"       | 1
          0.10         | 1e999999
          0.10         | "0.10"
          ["x"]        | [null]
          ["x"]        | "x"
          {"k":2}      | {"k":null}
          }}           | }} {}
          """)
  void aMissingUnknownOrMistypedFieldIsRefused(String part, String replacement) {
    assertThat(STORED).contains(part);
    assertThatThrownBy(() -> read(STORED.replace(part, replacement)))
        .isInstanceOf(JsonProcessingException.class);
  }

  record Containers(Set<String> set, SortedMap<String, Integer> sorted) {}

  @Test
  void aSetCannotBeChangedAndANarrowerTypeIsStillRead() throws Exception {
    Containers read =
        Json.READER.forType(Containers.class).readValue("{\"set\":[\"a\"],\"sorted\":{\"k\":1}}");

    assertThat(read).isEqualTo(new Containers(Set.of("a"), new TreeMap<>(Map.of("k", 1))));
    assertThatThrownBy(read.set()::clear).isInstanceOf(UnsupportedOperationException.class);
  }
}
