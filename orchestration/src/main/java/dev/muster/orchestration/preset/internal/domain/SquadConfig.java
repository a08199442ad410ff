package dev.muster.orchestration.preset.internal.domain;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * What a Squad's {@code config.json} says. Its other fields are Squad's own business.
 *
 * @param stateBackend where it keeps its decisions, unless that is its folder
 */
public record SquadConfig(
    Optional<String> teamRoot,
    Optional<String> stateBackend,
    Optional<String> defaultModel,
    Map<String, String> overrides) {
  private static final Set<String> ON_DISK = Set.of("", "local", "worktree");
  private static final Set<String> ON_BRANCH = Set.of("orphan", "twolayer", "gitnotes");

  public static SquadConfig of(ConfigObject json) {
    return new SquadConfig(
        json.text("teamRoot").map(root -> root.strip().replace('\\', '/')),
        json.text("stateBackend").filter(backend -> !ON_DISK.contains(TeamNames.letters(backend))),
        json.text("defaultModel").flatMap(TeamNames::model),
        json.textMap("agentModelOverrides"));
  }

  public boolean keepsStateOnBranch() {
    return stateBackend.map(TeamNames::letters).filter(ON_BRANCH::contains).isPresent();
  }

  /** The model of a member. An override of {@code auto} means none, whatever else names one. */
  public Optional<String> model(String name, String folder, Optional<String> preferred) {
    Optional<String> override =
        override(key -> TeamNames.same(key, name))
            .or(() -> override(key -> TeamNames.same(key, folder)))
            .or(() -> override(key -> TeamNames.alike(key, name)));
    return override.isPresent()
        ? TeamNames.model(override.get())
        : defaultModel.or(() -> preferred);
  }

  private Optional<String> override(Predicate<String> key) {
    return overrides.keySet().stream().filter(key).findFirst().map(overrides::get);
  }
}
