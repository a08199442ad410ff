package dev.muster.examples.hosts;

import dev.muster.checkpoint.rewind.domain.RewindResult;
import dev.muster.core.agent.domain.AgentSetting;
import dev.muster.core.permission.spi.PermissionHandler;
import dev.muster.core.session.Session;
import dev.muster.core.session.SessionSummary;
import dev.muster.core.session.domain.SessionRefusal;
import dev.muster.core.transcript.Transcripts;
import dev.muster.core.transcript.domain.Transcript;
import dev.muster.core.transcript.domain.TranscriptItem;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.orchestration.ChatOptions;
import dev.muster.orchestration.Chats;
import dev.muster.orchestration.Muster;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** The manual's chat host. Its rows belong to the UI's executor. */
final class HeadlessChat implements AutoCloseable {
  final List<String> rows = new ArrayList<>();
  final Session chat;
  private final Muster muster;
  private Transcript drawn = Transcript.empty();

  HeadlessChat(Muster.Builder project, PermissionHandler dialog, Executor ui) {
    muster = project.build();
    Chats chats = muster.chats();
    ChatOptions options = ChatOptions.builder().permissionHandler(dialog).build();
    Optional<String> latest = chats.list().join().stream().findFirst().map(SessionSummary::id);
    chat = latest.map(id -> chats.open(id, options)).orElseGet(() -> chats.start(options)).join();
    Transcripts.follow(chat.log(), ui, this::draw);
  }

  private void draw(Transcript now) {
    int from = now.firstChangeSince(drawn);
    rows.subList(from, rows.size()).clear();
    for (TranscriptItem item : now.items().subList(from, now.items().size())) {
      if (item instanceof TranscriptItem.ToolCard card) {
        rows.add("[" + card.call().kind() + " " + card.call().paths() + " " + card.status() + "]");
      } else {
        rows.add((item instanceof TranscriptItem.UserMessage ? "> " : "") + item.text());
      }
    }
    drawn = now;
  }

  List<String> queue() {
    return chat.state().queue().stream().map(queued -> queued.prompt().text()).toList();
  }

  List<String> models() {
    return chat.connect().join().setting(AgentSetting.Kind.MODEL).stream()
        .flatMap(model -> model.choices().stream().map(AgentSetting.Choice::value))
        .toList();
  }

  Optional<SessionRefusal> pickModel(String model) {
    return chat.choose(AgentSetting.Kind.MODEL, model).join();
  }

  CompletableFuture<TurnResult> send(String prompt) {
    return chat.send(prompt);
  }

  void stop() {
    chat.stop().join();
  }

  RewindResult rewindTo(String turn) {
    return muster.checkpoints().plan(turn).thenCompose(muster.checkpoints()::apply).join();
  }

  @Override
  public void close() {
    muster.close();
  }
}
