package dev.muster.orchestration.preset;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.orchestration.TestRepository;
import java.io.IOException;
import java.nio.charset.Charset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A Squad that keeps its decisions somewhere other than its folder. */
class SquadStateTest extends TeamFilesFixture {
  private void backend(String name) throws IOException {
    crew();
    write(".squad/config.json", "{\"stateBackend\": \"" + name + "\"}");
  }

  @ParameterizedTest
  @CsvSource({"orphan, heads", "two-layer, heads", "git-notes, remotes/origin"})
  void decisionsComeFromTheBranch(String backend, String refs) throws IOException {
    TestRepository repository =
        TestRepository.empty(project)
            .write("decisions.md", "\uFEFFUse tabs.\r\n")
            .write("routing.md", "All to Ada.")
            .commit("State");
    repository.git("update-ref", "refs/" + refs + "/squad-state", "HEAD");
    backend(backend);
    write(".squad/decisions.md", "Stale.");

    assertThat(presets.find("Crew").sharedContext()).isEqualTo("Use tabs.");
    assertThat(presets.find("Crew").routing()).isEqualTo("All to Ada.");
    assertThat(problems()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"UTF-16, Café.", "windows-1252, ''"})
  void theBranchsFilesAreDecodedAsTheFoldersAre(String charset, String read) throws IOException {
    TestRepository repository = TestRepository.empty(project);
    write("decisions.md", "Café.".getBytes(Charset.forName(charset)));
    repository.commit("State").git("update-ref", "refs/heads/squad-state", "HEAD");
    backend("orphan");

    assertThat(presets.find("Crew").sharedContext()).isEqualTo(read);
    if (read.isEmpty()) {
      assertOneProblem(".squad/decisions.md", "save it as UTF-8");
    }
  }

  @Test
  void aMissingBranchIsAProblemThatSaysWhatIsUsedInstead() throws IOException {
    TestRepository.create(project);
    backend("orphan");
    assertOneProblem(".squad/config.json", "squad-state", "decisions.md", "none of its decisions");

    write(".squad/decisions.md", "Stale.");
    assertThat(presets.find("Crew").sharedContext()).isEqualTo("Stale.");
    assertOneProblem(".squad/config.json", "may be out of date");
  }

  @Test
  void anUnknownBackendIsAProblemAndTheLocalOneIsNot() throws IOException {
    backend("external");
    assertOneProblem(".squad/config.json", "'external', which Muster cannot read");
    backend("local");
    assertThat(problems()).isEmpty();
  }
}
