package dev.muster.langchain4j;

import static java.util.Objects.requireNonNull;

import dev.langchain4j.agent.tool.ToolSpecification;
import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.chat.StreamingChatModel;
import dev.langchain4j.service.tool.ToolExecutor;
import dev.muster.core.agent.spi.Agent;
import dev.muster.core.agent.spi.AgentContext;
import dev.muster.core.agent.spi.AgentSession;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.langchain4j.chat.internal.BlockingModel;
import dev.muster.langchain4j.chat.internal.ModelAgentSettings;
import dev.muster.langchain4j.chat.internal.ModelClient;
import dev.muster.langchain4j.chat.internal.ModelSession;
import dev.muster.langchain4j.chat.internal.StreamingModel;
import dev.muster.langchain4j.files.internal.FileTools;
import dev.muster.langchain4j.tools.internal.ToolDefinition;
import dev.muster.langchain4j.tools.internal.Toolbox;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Stream;

/**
 * An agent made of a LangChain4j chat model, the host's tools and, if asked for, file tools. Every
 * tool call goes through the session's permission policy. Immutable and thread-safe.
 *
 * <p>It starts no thread: tools and blocking models run on the session's executor.
 */
public final class LangChain4jAgent implements Agent {
  private final ModelAgentSettings settings;

  private LangChain4jAgent(ModelAgentSettings settings) {
    this.settings = settings;
  }

  /**
   * Begins an agent whose model answers all at once. It reports nothing meanwhile, so the session's
   * idle limit bounds each request. Build the model with {@code maxRetries(0)}, or its own retries
   * multiply with Muster's.
   */
  public static Builder builder(ChatModel model) {
    return new Builder(new BlockingModel(requireNonNull(model, "model")));
  }

  /** Begins an agent whose model streams its answers. */
  public static Builder builder(StreamingChatModel model) {
    return new Builder(new StreamingModel(requireNonNull(model, "model")));
  }

  @Override
  public AgentSession open(AgentContext context) {
    return new ModelSession(settings, context);
  }

  /**
   * Builds an agent, by default with no tools. A bad setting throws {@link
   * IllegalArgumentException}. Not thread-safe.
   */
  public static final class Builder {
    private final ModelClient model;
    private final List<ToolDefinition> tools = new ArrayList<>();
    private List<String> models = List.of();
    private OptionalInt contextWindow = OptionalInt.empty();
    private boolean fileTools;
    private int maxRequests = 100;
    private int maxToolOutput = 20_000;
    private int maxContext = 300_000;
    private int retries = 3;
    private Duration firstWait = Duration.ofSeconds(2);

    private Builder(ModelClient model) {
      this.model = model;
    }

    /**
     * Offers {@code read_file}, {@code list_files}, {@code search_files}, {@code write_file} and
     * {@code edit_file}. Whatever the policy allows, they stay in the session's folder and out of
     * {@code .git}.
     */
    public Builder fileTools() {
      fileTools = true;
      return this;
    }

    /**
     * Offers an object's {@code @Tool} methods. Several sessions may call them at once, and a
     * cancelled turn interrupts them. A parameter {@code @ToolMemoryId AgentContext} gets the
     * calling session's name and folder.
     *
     * @param kind what the permission policy is told that they do
     * @param pathArguments the parameters that hold a path or a list of paths, for the policy to
     *     check. Each must belong to at least one of the methods.
     */
    public Builder tools(ToolKind kind, Object object, String... pathArguments) {
      tools.addAll(ToolDefinition.annotated(kind, object, List.of(pathArguments)));
      return this;
    }

    /**
     * As {@link #tools}, for one tool. The executor's memory id is the session's {@link
     * AgentContext}.
     */
    public Builder tool(
        ToolKind kind,
        ToolSpecification specification,
        ToolExecutor executor,
        String... pathArguments) {
      tools.add(ToolDefinition.specified(kind, specification, executor, List.of(pathArguments)));
      return this;
    }

    /**
     * The models that a user can choose in a chat, beside the one that it starts with. By default
     * there is no choice.
     */
    public Builder models(String... names) {
      if (Stream.of(names).anyMatch(String::isBlank)) {
        throw new IllegalArgumentException(
            "a model's name is blank; give the provider's name for it");
      }
      models = List.of(names);
      return this;
    }

    /**
     * How many tokens the model's context can hold, which no provider's answer says. With it, a
     * session reports its context use. It limits nothing; {@link #maxContext} does.
     */
    public Builder contextWindow(int tokens) {
      contextWindow = OptionalInt.of(atLeast(1, "contextWindow", tokens));
      return this;
    }

    /**
     * The most answers that the model gives in one turn; by default 100. If the last still asks for
     * tools, they are not run and the turn is truncated.
     */
    public Builder maxRequests(int limit) {
      maxRequests = atLeast(1, "maxRequests", limit);
      return this;
    }

    /** The most characters of one tool's output, from 1,000; by default 20,000. */
    public Builder maxToolOutput(int characters) {
      maxToolOutput = atLeast(1000, "maxToolOutput", characters);
      return this;
    }

    /**
     * The characters of conversation past which old tool output, and then old turns, are left out
     * of a request, from 1,000; by default 300,000. A session lowers it if the model refuses a
     * request as too long.
     */
    public Builder maxContext(int characters) {
      maxContext = atLeast(1000, "maxContext", characters);
      return this;
    }

    /**
     * How often a request that follows a tool call is sent again after a passing failure, from 0 to
     * 10, and the first wait, up to an hour, which then doubles; 3 times and 2 s by default. A
     * turn's first request is tried again by the session, under its own limits.
     */
    public Builder retries(int times, Duration firstWait) {
      if (times < 0 || times > 10) {
        throw new IllegalArgumentException("retries is " + times + "; give 0 to 10");
      }
      if (firstWait.isNegative() || firstWait.compareTo(Duration.ofHours(1)) > 0) {
        throw new IllegalArgumentException(
            "the wait before a retry is " + firstWait + "; give one from zero to an hour");
      }
      this.retries = times;
      this.firstWait = firstWait;
      return this;
    }

    /** Throws {@link IllegalArgumentException} if two tools have the same name. */
    public LangChain4jAgent build() {
      List<ToolDefinition> all = new ArrayList<>(tools);
      if (fileTools) {
        all.addAll(new FileTools(maxToolOutput).definitions());
      }
      Toolbox toolbox = new Toolbox(all, maxToolOutput);
      return new LangChain4jAgent(
          new ModelAgentSettings(
              model, models, contextWindow, toolbox, maxRequests, maxContext, retries, firstWait));
    }

    private static int atLeast(int least, String setting, int value) {
      if (value < least) {
        throw new IllegalArgumentException(setting + " is " + value + "; give at least " + least);
      }
      return value;
    }
  }
}
