package dev.muster.langchain4j.chat.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.langchain4j.data.message.Content;
import dev.langchain4j.data.message.ImageContent;
import dev.langchain4j.data.message.TextContent;
import dev.langchain4j.data.message.UserMessage;
import dev.muster.core.MusterException;
import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.AgentSetting;
import dev.muster.core.agent.spi.AgentContext;
import dev.muster.core.agent.spi.AgentSession;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.langchain4j.tools.internal.ModelExcerpts;
import dev.muster.langchain4j.tools.internal.Toolbox;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One conversation with a model. All of its state belongs to the scheduler. */
public final class ModelSession implements AgentSession {
  private static final String MODEL = "model";

  private final ModelAgentSettings settings;
  private final AgentContext context;
  private final Toolbox toolbox;
  private final Conversation conversation;
  private final RequestSettings requestSettings;
  private final List<AgentSetting.Choice> models;
  private @Nullable ModelTurn latest;
  private boolean closed;

  public ModelSession(ModelAgentSettings settings, AgentContext context) {
    this.settings = settings;
    this.context = context;
    toolbox = context.tools() ? settings.toolbox() : settings.toolbox().withoutTools();
    conversation = new Conversation(context.instructions(), settings.maxContext());
    requestSettings = new RequestSettings(settings.model().defaults());
    ConversationReplay.replay(context.history(), toolbox, conversation);
    context.model().ifPresent(requestSettings::use);
    Optional<String> first =
        context.model().or(() -> Optional.ofNullable(settings.model().defaults().modelName()));
    models =
        Stream.concat(first.stream(), settings.models().stream())
            .distinct()
            .map(AgentSetting.Choice::of)
            .toList();
    if (!settings.models().isEmpty()) {
      reportModel(first.orElse(""));
    }
  }

  private void reportModel(String name) {
    context.report(
        new AgentEvent.Settings(
            List.of(new AgentSetting(MODEL, "Model", AgentSetting.Kind.MODEL, name, models))));
  }

  @Override
  public CompletionStage<Void> configure(String settingId, String value) {
    if (!settingId.equals(MODEL) || !models.contains(AgentSetting.Choice.of(value))) {
      return CompletableFuture.failedFuture(
          new MusterException(
              "the agent does not offer the " + ModelExcerpts.line(settingId + " " + value, 200)));
    }
    requestSettings.use(value);
    reportModel(value);
    return CompletableFuture.allOf();
  }

  @Override
  public boolean canSteer() {
    return true;
  }

  @Override
  public CompletionStage<Boolean> steer(String turn, Prompt message) {
    return latest != null && latest.id().equals(turn)
        ? latest.steer(message.text())
        : completedFuture(false);
  }

  /** A model remembers nothing, so there is never a session to resume. */
  @Override
  public CompletionStage<Ready> ready() {
    return completedFuture(new Ready(context.name(), false));
  }

  @Override
  public void prompt(String turn, Prompt prompt, Consumer<AgentEvent> events) {
    if (closed) {
      events.accept(new AgentEvent.Failed("the session is closed"));
    } else if (toolbox.specifications().isEmpty()
        && prompt.parts().stream().anyMatch(Prompt.File.class::isInstance)) {
      events.accept(
          new AgentEvent.Failed(
              "the prompt has a file, and the model has no tool to read it with;"
                  + " give it the file tools, or put the file's text in the prompt"));
    } else {
      conversation.begin(turn, UserMessage.from(contents(prompt)));
      latest =
          new ModelTurn(turn, settings, context, toolbox, conversation, requestSettings, events);
      latest.start();
    }
  }

  /** Many servers take a list of parts only if there is an image, so text is kept in one piece. */
  private static List<Content> contents(Prompt prompt) {
    if (prompt.parts().stream().noneMatch(Prompt.Image.class::isInstance)) {
      return List.of(TextContent.from(prompt.text()));
    }
    return prompt.parts().stream()
        .filter(part -> !part.text().isBlank())
        .<Content>map(
            part ->
                part instanceof Prompt.Image image
                    ? ImageContent.from(image.base64(), image.mediaType())
                    : TextContent.from(part.text()))
        .toList();
  }

  @Override
  public void answer(String turn, String requestId, Optional<String> denial) {
    if (latest != null && latest.id().equals(turn)) {
      latest.answer(requestId, denial);
    }
  }

  @Override
  public void cancel(String turn) {
    if (latest != null && latest.id().equals(turn)) {
      latest.cancel();
    }
  }

  @Override
  public boolean isAlive() {
    return !closed;
  }

  @Override
  public CompletionStage<Void> close() {
    closed = true;
    return latest == null ? CompletableFuture.allOf() : latest.abandon();
  }
}
