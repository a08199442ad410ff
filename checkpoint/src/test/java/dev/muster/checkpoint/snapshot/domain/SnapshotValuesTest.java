package dev.muster.checkpoint.snapshot.domain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;

class SnapshotValuesTest {
  @Test
  void anIdIsWrittenFromItsFirstByteToItsLastAndReadBack() {
    String hex = "0000000000000001" + "0000000000000002" + "0000000000000003" + "f".repeat(16);
    assertThat(ObjectId.parse(hex)).isEqualTo(new ObjectId(1, 2, 3, -1)).hasToString(hex);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ObjectId.parse(hex + "0"))
        .withMessageContaining("64 digits, not 65");
  }

  @Test
  void theReverseOfACreationIsARemoval() {
    assertThat(new PathChange("d", PathContent.ABSENT, PathContent.folder(0755)).reversed())
        .isEqualTo(new PathChange("d", PathContent.folder(0755), PathContent.ABSENT));
  }
}
