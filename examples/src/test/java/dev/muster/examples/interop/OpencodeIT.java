package dev.muster.examples.interop;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.acp.AcpAgent;
import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.StopReason;
import org.junit.jupiter.api.Test;

class OpencodeIT extends RealAgentCases {
  OpencodeIT() {
    super(RealAgent.OPENCODE);
  }

  @Test
  void unlessConfiguredToAskItWritesWithoutAsking() throws Exception {
    String config = RealAgent.OPENCODE.environment(home, server).get("OPENCODE_CONFIG_CONTENT");
    ObjectNode lax = (ObjectNode) new ObjectMapper().readTree(config);
    lax.remove("permission");
    AcpAgent unconfigured =
        agent.toBuilder().env("OPENCODE_CONFIG_CONTENT", lax.toString()).build();
    PortTurn turn = prompt(open(unconfigured, context()), "write unasked.txt");

    assertThat(turn.end()).isEqualTo(StopReason.FINISHED);
    assertThat(turn.seen(AgentEvent.PermissionRequested.class)).isEmpty();
    assertThat(folder.resolve("unasked.txt")).exists();
  }
}
