package dev.muster.orchestration.preset.internal;

import dev.muster.orchestration.preset.Preset;
import dev.muster.orchestration.team.domain.Team;
import java.util.Optional;

record Found(Team team, Preset.Source source, Optional<String> path, boolean deletable)
    implements Preset {}
