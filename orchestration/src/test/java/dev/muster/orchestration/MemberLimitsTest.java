package dev.muster.orchestration;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.session.domain.SessionLimits;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.fakes.Script;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MemberLimitsTest extends VirtualRuns {
  private static Team solo(Member member) {
    return Team.builder("Solo").mode(Team.Mode.BROADCAST).worker(member).build();
  }

  @ParameterizedTest
  @CsvSource({
    "WORKSPACE,WORKSPACE,READ EDIT EXECUTE",
    "WORKSPACE,NO_EDITS,READ EXECUTE",
    "WORKSPACE,EDITS,READ EDIT",
    "WORKSPACE,READ_ONLY,READ",
    "EDITS,NO_EDITS,READ",
    "READ_ONLY,WORKSPACE,READ",
    "ASK,NO_EDITS,READ EXECUTE",
    "ASK,READ_ONLY,READ"
  })
  void aMemberIsAllowedOnlyWhatBothItAndTheRunAllow(
      PermissionPolicy ofRun, PermissionPolicy own, String allowed) {
    options.permissions(ofRun).permissionHandler((member, call) -> completedFuture(true));
    Script tries = Script.empty();
    for (ToolKind kind : List.of(ToolKind.READ, ToolKind.EDIT, ToolKind.EXECUTE)) {
      tries =
          tries.ask(
              ToolCall.of(kind.name(), kind, kind.name()).withPaths(List.of("a.txt")),
              Script.says(kind + " "),
              Script.empty());
    }
    scripted.plays("a", tries);

    assertThat(run(solo(Member.of("a", "").withPermissions(own))).turns().get(0).text())
        .isEqualToNormalizingWhitespace(allowed);
  }

  @Test
  void theTeamsModelsArePassedOverOnlyOnRequest() {
    scripted.says("a", "A.").says("b", "B.");
    Team team =
        ScriptedTeam.team(Team.Mode.BROADCAST)
            .worker(Member.of("a", "").withModel("opus"))
            .worker(Member.of("b", "").withModel("opus"))
            .build();
    options.model("b", "small");
    run(team);
    options.noTeamModels();
    run(team);

    assertThat(scripted.agent().requests())
        .extracting(request -> request.context().model().orElse("its own"))
        .containsExactly("opus", "small", "its own", "small");
  }

  @Test
  void aHandlerAloneIsAsked() {
    options.permissionHandler((member, call) -> completedFuture(false));
    ToolCall edit = ToolCall.of("e", ToolKind.EDIT, "edit").withPaths(List.of("a.txt"));
    scripted.plays("a", Script.empty().ask(edit, Script.says("allowed"), Script.says("denied")));

    assertThat(run(solo(Member.of("a", ""))).turns().get(0).text()).isEqualTo("denied");
    assertThat(options.permissions(PermissionPolicy.EDITS).build().permissions())
        .contains(PermissionPolicy.EDITS);
    assertThat(RunOptions.defaults().permissions()).isEmpty();
  }

  @Test
  void aSummariserCompactsAMembersConversation() {
    builder.summariser(messages -> completedFuture("In short."));
    options.sessionLimits(SessionLimits.builder().compactAfter(1000).build());
    scripted.says("a", "word ".repeat(400));
    run(solo(Member.of("a", "")));

    assertThat(events(RunEvent.MemberActivity.class))
        .extracting(RunEvent.MemberActivity::event)
        .anyMatch(
            event -> event instanceof SessionEvent.Compacted e && e.summary().equals("In short."));
  }
}
