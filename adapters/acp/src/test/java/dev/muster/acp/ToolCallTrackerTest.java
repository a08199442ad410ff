package dev.muster.acp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ToolCallTrackerTest {
  private final List<AgentEvent> events = new ArrayList<>();
  private final ToolCallTracker calls =
      new ToolCallTracker(events::add, text -> text.replace("quince", "***"));

  @Test
  void aCallStartsIsRefinedMakesProgressAndEndsOnce() {
    send("tool_call", "'title':'bash','kind':'execute','status':'pending','rawInput':{}");
    send("tool_call_update", "'status':'in_progress','rawInput':{'command':'make'}");
    send("tool_call_update", "'status':'in_progress'," + output("built"));
    send("tool_call_update", "'status':'completed'");
    send("tool_call_update", "'status':'completed'");

    ToolCall call = ToolCall.of("c", ToolKind.EXECUTE, "bash");
    assertThat(events)
        .containsExactly(
            new AgentEvent.ToolStarted(call),
            new AgentEvent.ToolStarted(call.withInput("{\"command\":\"make\"}")),
            new AgentEvent.Progress(),
            new AgentEvent.ToolEnded("c", true, "built"),
            new AgentEvent.KeepAlive());
  }

  @Test
  void anUpdateThatSaysNothingNewIsNoProgress() {
    send("tool_call", "'title':'make','status':'in_progress'," + output("one"));
    events.clear();

    send("tool_call_update", "'status':'in_progress'");
    send("tool_call_update", "'content':[],'_meta':{'elapsedSeconds':5}");
    send("tool_call_update", output("one"));
    send("tool_call", "'title':'make','status':'in_progress'");

    assertThat(events).hasSize(4).containsOnly(new AgentEvent.KeepAlive());
  }

  @Test
  void aStartAndEachPieceOfOutputAreProgress() {
    send("tool_call", "'title':'make','status':'pending'");
    events.clear();

    send("tool_call_update", "'status':'in_progress'");
    send("tool_call_update", "'rawOutput':{'lines':1}");
    send("tool_call_update", "'_meta':{'terminal_output_delta':{'data':'.'}}");
    send("tool_call_update", "'_meta':{'terminal_output_delta':{'data':'.'}}");

    assertThat(events).hasSize(4).containsOnly(new AgentEvent.Progress());
  }

  @Test
  void outputIsProgressOnlyOnceAndEvenWithANewTitle() {
    send("tool_call", "'title':'make'," + output("one"));
    events.clear();

    send("tool_call_update", "'title':'making'," + output("two"));
    send("tool_call_update", output("one"));
    send("tool_call_update", output("two"));

    assertThat(events)
        .containsExactly(
            new AgentEvent.ToolStarted(ToolCall.of("c", ToolKind.OTHER, "making")),
            new AgentEvent.Progress(),
            new AgentEvent.KeepAlive(),
            new AgentEvent.KeepAlive());
  }

  @Test
  void aCallThatIsAnnouncedBareEndsWithItsDiffAndLine() {
    send("tool_call", "'title':'edit','kind':'edit','locations':[],'rawInput':{}");
    send("tool_call_update", "'rawInput':'x','locations':[{'path':'a','line':7},{'path':'b'}]");
    send(
        "tool_call_update",
        "'status':'completed','content':[{'type':'diff','path':'a','oldText':'1','newText':'2'},"
            + "{'type':'diff','path':'b','oldText':null,'newText':'new'}]");

    assertThat(events)
        .endsWith(
            new AgentEvent.ToolStarted(
                ToolCall.of("c", ToolKind.EDIT, "edit")
                    .withPaths(List.of("a", "b"))
                    .withInput("x")
                    .withLocations(List.of(new ToolCall.Location("a", 7)))
                    .withDiffs(
                        List.of(
                            new ToolCall.Diff("a", Optional.of("1"), "2"),
                            new ToolCall.Diff("b", Optional.empty(), "new")))),
            new AgentEvent.ToolEnded("c", true, ""));
  }

  @Test
  void piecesOfOutputComeInWholeLinesSoThatAKeyInTwoIsMasked() {
    for (String piece : List.of("one\\nqui", "nce\\n", "end")) {
      send("tool_call_update", "'_meta':{'terminal_output_delta':{'data':'" + piece + "'}}");
    }
    send("tool_call_update", "'status':'completed','rawOutput':{'exit_code':0}");

    assertThat(printed()).containsExactly("one\n", "***\n");
    assertThat(events).endsWith(new AgentEvent.ToolEnded("c", true, "one\n***\nend"));
  }

  @Test
  void theWholeOutputAfterItsPiecesIsNotAddedToThem() {
    send("tool_call_update", "'_meta':{'terminal_output_delta':{'data':'one\\n'}}");
    send("tool_call_update", "'_meta':{'terminal_output':{'data':'one\\ntwo\\n'}}");
    send("tool_call_update", "'status':'completed'");

    assertThat(printed()).containsExactly("one\n");
    assertThat(events).endsWith(new AgentEvent.ToolEnded("c", true, "one\ntwo\n"));
  }

  @Test
  void ofOutputThatIsSentWholeEachLineComesOnceEvenWhenItsStartIsDropped() {
    send("tool_call", "'status':'pending'," + output("What it is for\\n"));
    String line = "x".repeat(300) + "\\n";
    for (String all :
        List.of("a\\nb", "a\\nb\\na\\n", "a\\nb\\na\\n" + line, "..." + line + "c\\n")) {
      send("tool_call_update", "'status':'in_progress'," + output(all));
    }

    assertThat(printed()).containsExactly("a\n", "b\na\n", "x".repeat(300) + "\n", "c\n");
  }

  @Test
  void endlessPiecesAreKeptAsTheirStartAndEnd() {
    for (int i = 0; i < 5_000; i++) {
      send("tool_call_update", "'_meta':{'terminal_output':{'data':'line " + i + "\\n'}}");
    }
    send("tool_call_update", "'status':'failed'");

    assertThat(((AgentEvent.ToolEnded) events.get(events.size() - 1)).output())
        .hasSizeLessThanOrEqualTo(16 * 1024)
        .startsWith("line 0\n")
        .containsPattern("\\d\n\\[\\d+ characters left out]\nline")
        .endsWith("line 4999\n");
  }

  private List<String> printed() {
    return events.stream()
        .flatMap(
            event ->
                event instanceof AgentEvent.ToolOutput piece
                    ? Stream.of(piece.text())
                    : Stream.empty())
        .toList();
  }

  @Test
  void anEndWithNoStartIsGivenOne() {
    send("tool_call_update", "'status':'failed','rawOutput':'no such file'");

    assertThat(events)
        .containsExactly(
            new AgentEvent.ToolStarted(ToolCall.of("c", ToolKind.OTHER, "other")),
            new AgentEvent.ToolEnded("c", false, "no such file"));
  }

  @Test
  void anIdThatIsUsedAgainStartsWithNothingKnown() {
    send("tool_call", "'kind':'read','locations':[{'path':'a'}],'status':'completed'");

    assertThat(describe("'title':'new'")).isEqualTo(ToolCall.of("c", ToolKind.OTHER, "new"));
  }

  @ParameterizedTest
  @CsvSource({
    "read,READ",
    "search,READ",
    "edit,EDIT",
    "delete,EDIT",
    "move,EDIT",
    "execute,EXECUTE",
    "fetch,FETCH",
    "think,THINK",
    "switch_mode,OTHER",
    "teleport,OTHER"
  })
  void kindsAreMapped(String theirs, ToolKind ours) {
    assertThat(describe("'kind':'" + theirs + "'").kind()).isEqualTo(ours);
  }

  @Test
  void aRequestKeepsTheKindAndEveryPathKnownBefore() {
    send("tool_call", "'title':'write','kind':'edit','locations':[{'path':'/outside'}]");

    assertThat(describe("'kind':'other','title':null,'locations':[{'path':'inside'}]"))
        .isEqualTo(
            ToolCall.of("c", ToolKind.EDIT, "write").withPaths(List.of("/outside", "inside")));
  }

  @Test
  void pathsComeFromLocationsDiffsAndArguments() {
    ToolCall call =
        describe(
            "'locations':[{'path':'a'},{}],'content':[{'type':'diff','path':'b'}],"
                + "'rawInput':{'filePath':'a','file_path':'c','paths':['d','file:///e%20f'],"
                + "'edits':[{'new_path':'g','to':'/text'}],'changes':{'h':{'move_path':'i'}},"
                + "'content':'/text','workdir':'j'}");

    assertThat(call.paths()).containsExactly("a", "b", "c", "d", "/e f", "g", "h", "i", "j");
  }

  @Test
  void aMoveNamesBothEnds() {
    assertThat(describe("'kind':'move','rawInput':{'from':'a','to':'../b'}").paths())
        .containsExactly("a", "../b");
  }

  @Test
  void anEditWithNoArgumentsHasItsDiffAsInput() {
    assertThat(describe("'content':[{'type':'diff','path':'a','newText':'two'}]").input())
        .contains("two");
  }

  @Test
  void inputAndOutputAreBoundedButNoPathIsLost() {
    String huge = "x".repeat(100_000);
    send(
        "tool_call",
        ("'status':'completed','rawInput':{'a':'" + huge + "','path':'p','b':'" + huge + "'},")
            + output(huge + "END"));

    ToolCall call = ((AgentEvent.ToolStarted) events.get(0)).call();
    assertThat(call.paths()).containsExactly("p");
    assertThat(call.input()).hasSizeLessThanOrEqualTo(16 * 1024).contains("left out");
    assertThat(((AgentEvent.ToolEnded) events.get(1)).output())
        .hasSizeLessThanOrEqualTo(16 * 1024)
        .endsWith("END");
  }

  @Test
  void anOpenCallIsRememberedThroughThousandsOfOthers() {
    send("tool_call", "'kind':'edit'");
    for (int i = 0; i < 2_000; i++) {
      calls.update(AcpFixture.json("{'toolCallId':'" + i + "','status':'completed'}"));
    }

    assertThat(describe("'status':'pending'").kind()).isEqualTo(ToolKind.EDIT);
  }

  private void send(String kind, String fields) {
    calls.update(
        AcpFixture.json("{'sessionUpdate':'" + kind + "','toolCallId':'c'," + fields + "}"));
  }

  private ToolCall describe(String fields) {
    return calls.describe(AcpFixture.json("{'toolCallId':'c'," + fields + "}"), "none");
  }

  private static String output(String text) {
    return "'content':[{'type':'content','content':{'type':'text','text':'" + text + "'}}]";
  }
}
