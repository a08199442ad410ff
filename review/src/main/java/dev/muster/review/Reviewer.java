package dev.muster.review;

import static java.util.Objects.requireNonNull;

import dev.muster.core.agent.spi.Agent;
import dev.muster.core.machine.internal.Preconditions;
import dev.muster.core.text.internal.Names;
import dev.muster.review.panel.internal.ReviewRequest;
import dev.muster.review.panel.internal.domain.InstructionTemplate;
import dev.muster.review.panel.internal.domain.PanelMachine;
import java.util.Optional;

/**
 * One member of a panel. Immutable.
 *
 * <p>Its sessions get the read-only policy, in a checkout that is not the user's. What it changes
 * there anyway is taken back.
 */
public final class Reviewer {
  private final ReviewRequest.ReviewerSetup setup;

  private Reviewer(Builder builder) {
    PanelMachine.Member member = new PanelMachine.Member(builder.name, builder.tools, builder.lane);
    setup = new ReviewRequest.ReviewerSetup(member, builder.agent, builder.model, builder.prompt);
  }

  /** A reviewer with the defaults. */
  public static Reviewer of(String name, Agent agent) {
    return builder(name, agent).build();
  }

  /**
   * Starts on a reviewer.
   *
   * @param name one line of at most 100 characters. The names correctness, security, performance,
   *     tests and design each have a built-in prompt for that specialism.
   */
  public static Builder builder(String name, Agent agent) {
    return new Builder(name, agent);
  }

  public String name() {
    return setup.member().name();
  }

  ReviewRequest.ReviewerSetup setup() {
    return setup;
  }

  /** Builds a reviewer. Not thread-safe. */
  public static final class Builder {
    private final String name;
    private final Agent agent;
    private Optional<String> model = Optional.empty();
    private Optional<InstructionTemplate> prompt = Optional.empty();
    private Optional<String> lane = Optional.empty();
    private boolean tools = true;

    private Builder(String name, Agent agent) {
      this.name = Preconditions.name("the reviewer's name", name);
      this.agent = requireNonNull(agent, "agent");
    }

    /** The model to ask the agent for; by default the agent chooses. */
    public Builder model(String model) {
      this.model = Optional.of(Preconditions.notBlank("the model", model));
      return this;
    }

    /**
     * Its own prompt, which follows the base prompt. It replaces its file in a prompt folder. It
     * may use <code>{{reviewer}}</code>, <code>{{scope}}</code> and <code>{{guidelines}}</code>.
     *
     * @throws IllegalArgumentException if it is a broken template
     */
    public Builder prompt(String template) {
      try {
        prompt = Optional.of(InstructionTemplate.parse(template));
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException("the prompt of '" + name + "' " + e.getMessage(), e);
      }
      return this;
    }

    /** In a review, those of one lane take turns, as they must if they share a rate limit. */
    public Builder lane(String lane) {
      this.lane = Optional.of(Names.key(Preconditions.name("the lane's name", lane)));
      return this;
    }

    /** Whether it may read files; by default it may. If not, it always gets hunks in its prompt. */
    public Builder tools(boolean mayRead) {
      tools = mayRead;
      return this;
    }

    public Reviewer build() {
      return new Reviewer(this);
    }
  }
}
