package dev.muster.core.agent.spi;

import static java.util.Objects.requireNonNull;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.ProcessId;
import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.process.internal.Orphans;
import dev.muster.core.time.spi.Scheduler;
import dev.muster.core.turn.domain.Message;
import dev.muster.core.turn.domain.Preamble;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** All that an agent is told when a session opens. Immutable. */
public final class AgentContext {
  private final String name;
  private final Path folder;
  private final Scheduler scheduler;
  private final Executor executor;
  private final Optional<String> model;
  private final String instructions;
  private final List<Message> history;
  private final Optional<String> resumeId;
  private final PermissionPolicy permissions;
  private final Set<String> privateVariables;
  private final Consumer<ProcessId> processes;
  private final Consumer<AgentEvent.Status> reports;
  private final Optional<String> signIn;
  private final boolean takesQuestions;

  private AgentContext(Builder builder) {
    name = builder.name;
    folder = builder.folder;
    scheduler = builder.scheduler;
    executor = builder.executor;
    model = builder.model;
    instructions = builder.instructions;
    history = builder.history;
    resumeId = builder.resumeId;
    permissions = builder.permissions;
    privateVariables = builder.privateVariables;
    processes = builder.processes;
    reports = builder.reports;
    signIn = builder.signIn;
    takesQuestions = builder.takesQuestions;
  }

  /** The engine builds contexts; a host needs this only to test its own agent. */
  public static Builder builder(String name, Path folder, Scheduler scheduler, Executor executor) {
    return new Builder(name, folder, scheduler, executor);
  }

  /** The session's name. In a team it is the member's. */
  public String name() {
    return name;
  }

  /** The absolute folder to work in. */
  public Path folder() {
    return folder;
  }

  /** For timers and the time. */
  public Scheduler scheduler() {
    return scheduler;
  }

  /** For blocking work that ends. */
  public Executor executor() {
    return executor;
  }

  /** The model to use; empty leaves the choice to the agent. */
  public Optional<String> model() {
    return model;
  }

  /** The system prompt; may be empty. See {@link Preamble}. */
  public String instructions() {
    return instructions;
  }

  /**
   * The newest part of the conversation so far, oldest first, for when resuming is not possible.
   */
  public List<Message> history() {
    return history;
  }

  /** The id of an earlier session to resume. */
  public Optional<String> resumeId() {
    return resumeId;
  }

  /** Whether the session may use tools. If not, the agent offers the model none, where it can. */
  public boolean tools() {
    return permissions != PermissionPolicy.NO_TOOLS;
  }

  /**
   * The policy that answers the session's requests. It binds only what the agent asks about, so an
   * agent that can be made to ask about every edit and command should be.
   */
  public PermissionPolicy permissions() {
    return permissions;
  }

  /** The host's environment variables that the agent's processes must not inherit. */
  public Set<String> privateVariables() {
    return privateVariables;
  }

  /**
   * Records that the session started a process, so that the next host can end it if this one is
   * killed. Call it as soon as the process exists, before the session is ready. May block briefly.
   *
   * @param marker the name, starting with {@code MUSTER_}, of an environment variable that was made
   *     up for this process alone, by which its descendants are found after it exits; or empty
   */
  public void processStarted(ProcessHandle process, String marker) {
    processes.accept(Orphans.identify(process, marker));
  }

  /**
   * Tells the session how things stand, in a turn or outside one, on any thread. It never blocks.
   * Report the settings once the policy's mode and the model are in force, and before the session
   * is ready.
   */
  public void report(AgentEvent.Status status) {
    reports.accept(requireNonNull(status, "status"));
  }

  /**
   * The id of the {@link FailureCause.SignInNeeded.Method} to sign in by, before the session is
   * opened. If the agent has no such method, {@link AgentSession#ready} fails.
   */
  public Optional<String> signIn() {
    return signIn;
  }

  /** Whether somebody answers {@link AgentEvent.QuestionAsked}. If not, each is declined. */
  public boolean takesQuestions() {
    return takesQuestions;
  }

  /** Builds a context. By default: the policy is to ask, and nothing else given. */
  public static final class Builder {
    private final String name;
    private final Path folder;
    private final Scheduler scheduler;
    private final Executor executor;
    private Optional<String> model = Optional.empty();
    private String instructions = "";
    private List<Message> history = List.of();
    private Optional<String> resumeId = Optional.empty();
    private PermissionPolicy permissions = PermissionPolicy.ASK;
    private Set<String> privateVariables = Set.of();
    private Consumer<ProcessId> processes = process -> {};
    private Consumer<AgentEvent.Status> reports = status -> {};
    private Optional<String> signIn = Optional.empty();
    private boolean takesQuestions;

    private Builder(String name, Path folder, Scheduler scheduler, Executor executor) {
      this.name = requireNonNull(name, "name");
      this.folder = folder.toAbsolutePath();
      this.scheduler = requireNonNull(scheduler, "scheduler");
      this.executor = requireNonNull(executor, "executor");
    }

    public Builder model(String model) {
      this.model = Optional.of(model);
      return this;
    }

    public Builder instructions(String instructions) {
      this.instructions = requireNonNull(instructions, "instructions");
      return this;
    }

    public Builder history(List<Message> history) {
      this.history = List.copyOf(history);
      return this;
    }

    public Builder resumeId(String resumeId) {
      this.resumeId = Optional.of(resumeId);
      return this;
    }

    /** Short for the policy {@code ASK} or {@code NO_TOOLS}. */
    public Builder tools(boolean tools) {
      return permissions(tools ? PermissionPolicy.ASK : PermissionPolicy.NO_TOOLS);
    }

    public Builder permissions(PermissionPolicy policy) {
      permissions = requireNonNull(policy, "policy");
      return this;
    }

    public Builder privateVariables(Set<String> names) {
      privateVariables = Set.copyOf(names);
      return this;
    }

    /** Who is told of {@link AgentContext#processStarted}. */
    public Builder processes(Consumer<ProcessId> listener) {
      processes = requireNonNull(listener, "listener");
      return this;
    }

    /** Who is told of {@link AgentContext#report}. */
    public Builder reports(Consumer<AgentEvent.Status> listener) {
      reports = requireNonNull(listener, "listener");
      return this;
    }

    public Builder signIn(String method) {
      signIn = Optional.of(method);
      return this;
    }

    public Builder takesQuestions(boolean takesQuestions) {
      this.takesQuestions = takesQuestions;
      return this;
    }

    public AgentContext build() {
      return new AgentContext(this);
    }
  }
}
