package dev.muster.fakes.session;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.UnknownIdException;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.Sessions;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.fakes.Script;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class OpeningTest extends SessionFixture {
  @Test
  void aHandlerAloneIsAsked() {
    ToolCall edit = ToolCall.of("e", ToolKind.EDIT, "edit").withPaths(List.of("a.txt"));
    open(
        options -> options.permissionHandler((name, call) -> completedFuture(false)),
        Script.empty().ask(edit, Script.says("allowed"), Script.says("denied")));

    assertThat(turn("go").text()).isEqualTo("denied");
  }

  @Test
  void aNameDoesNotBringItsHistoryToAnotherFolderUnlessItIsForked() {
    open(Script.says("one"));
    String mark = turn("first").turn();
    sessions.close();
    Path other = folder.resolve("other");

    try (Sessions later = host(time)) {
      assertThatThrownBy(() -> time.await(later.open(in("chat", other))))
          .hasMessageContaining("works in " + folder + ", not in " + other);
      session = time.await(later.conversations().fork(session.id(), mark, in("moved", other)));
      assertThat(history()).containsExactly("USER first", "AGENT one");
      session = time.await(later.open(in("chat", other.resolve(".."))));
      assertThat(history()).containsExactly("USER first", "AGENT one");
    }
  }

  @Test
  void aNameInPlaceOfAnIdIsNotAnEmptyHistory() {
    open(Script.says("one"));
    assertThat(time.await(sessions.history(session.id())).messages()).isEmpty();

    assertThatThrownBy(() -> time.await(sessions.history("chat")))
        .isInstanceOf(UnknownIdException.class);
  }

  private SessionOptions in(String name, Path where) {
    return SessionOptions.builder(name, agent, where).build();
  }
}
