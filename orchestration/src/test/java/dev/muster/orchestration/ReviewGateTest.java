package dev.muster.orchestration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.fakes.Script;
import dev.muster.review.ReviewOptions;
import dev.muster.review.Reviewer;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReviewGateTest extends GitRuns {
  private final ReviewOptions panel =
      ReviewOptions.builder().reviewer(Reviewer.of("security", crew.agent())).build();

  @Override
  Muster muster(Path project) {
    return Muster.builder()
        .project(project)
        .state(temp.resolve("state"))
        .agent(crew.agent())
        .review(panel)
        .build();
  }

  @BeforeEach
  void script() {
    crew.answers("implementer", n -> shell("echo version-" + n + " > app.py"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void findingsGoToTheNextPlanAndOnlyApprovalPasses(boolean inPlace) {
    options.inPlace(inPlace);
    crew.says("security", "HIGH|app.py:1|The token is logged|Mask it|security", "NO_FINDINGS");

    assertThat(complete().iterations()).isEqualTo(2);
    assertThat(crew.prompt("security", 1)).contains("+version-1");
    assertThat(crew.prompt(Crew.PLAN, 2))
        .contains("changes_requested", "HIGH app.py:1: The token is logged Fix: Mask it");
  }

  @Test
  void aPanelThatCouldNotReviewDoesNotPass() {
    options.maxIterations(1);
    crew.plays("security", Script.empty().fail("no quota"));

    assertThat(run(user.root()).reason())
        .contains("the check 'review panel' did not pass: incomplete");
  }

  @Test
  void aRunCanDoWithoutItAndNoChangeNeedsNoReview() {
    crew.plays("implementer", Script.says("Nothing to do."), shell("echo x > app.py"));
    complete();
    options.noReview();

    assertThat(complete().changed()).isTrue();
    assertThat(crew.prompts("security")).isEmpty();
  }
}
