package dev.muster.harness;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.review.change.spi.DiffStore;
import dev.muster.review.finding.domain.Similarity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReviewContractsTest {
  @Nested
  class Words extends SimilarityContract {
    @Override
    protected Similarity similarity() {
      return Similarity.words();
    }
  }

  @Nested
  class Folder extends DiffStoreContract {
    @TempDir Path folder;

    @Override
    protected DiffStore emptyStore() {
      return DiffStore.in(folder.resolve("diffs"));
    }

    @Override
    protected Optional<String> read(String path) throws IOException {
      return Files.exists(Path.of(path))
          ? Optional.of(Files.readString(Path.of(path)))
          : Optional.empty();
    }
  }

  private record AllAlike(double threshold) implements Similarity {
    @Override
    public Scores among(List<String> texts) {
      return (first, second) -> 1;
    }
  }

  @Test
  void aSimilarityThatMergesEverythingIsFoundOut() {
    SimilarityContract contract =
        new SimilarityContract() {
          @Override
          protected Similarity similarity() {
            return new AllAlike(0.5);
          }
        };

    assertThatThrownBy(contract::theAggregatorMergesARewordingAndNothingElse)
        .isInstanceOf(AssertionError.class);
  }
}
