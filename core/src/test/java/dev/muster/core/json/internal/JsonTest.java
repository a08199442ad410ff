package dev.muster.core.json.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.ObjectReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTest {
  @Test
  void aBoundedReaderKeepsItsLimitsToItself() throws Exception {
    ObjectReader bounded = Json.boundedReader(2, 6);

    assertThat(bounded.readTree("[[1,2]]")).hasToString("[[1,2]]");
    for (String tooMuch : new String[] {"[[[]]]", "[1,2,3,4,5]"}) {
      assertThatThrownBy(() -> bounded.readTree(tooMuch))
          .isInstanceOf(StreamConstraintsException.class);
      assertThat(Json.READER.readTree(tooMuch)).hasToString(tooMuch);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"{a:1}", "{'a':1}", "{\"a\":1,}", "{/* one */\"a\":1}"})
  void onlyTheLenientReaderTakesWhatPeopleWrite(String text) throws Exception {
    assertThat(Json.LENIENT_READER.readTree(text)).isEqualTo(Json.object().put("a", 1));
    assertThatThrownBy(() -> Json.READER.readTree(text))
        .isInstanceOf(JsonProcessingException.class);
  }
}
