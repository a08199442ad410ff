package dev.muster.acp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.spi.AgentContext;
import dev.muster.core.agent.spi.AgentSession;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.fakes.VirtualScheduler;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MessageFramingTest extends AcpFixture {
  private static final String WIDE = "é 日本 😀";

  @Test
  void chunksStayInOrder() throws Exception {
    String step = "20000 " + AcpScript.quoted(AcpScript.chunk("s", "$n"));

    List<AgentEvent> events = play(AcpScript.inTurn().step("repeat", step).finishes());

    assertThat(events.subList(0, events.size() - 1))
        .isEqualTo(IntStream.range(0, 20_000).mapToObj(n -> text("" + n)).toList());
  }

  @Test
  void whatIsNotAMessageIsSkipped() throws Exception {
    AcpScript script =
        AcpScript.inTurn()
            .raw("\uFEFF" + AcpScript.chunk("s", "a") + "\r\n\r\n  \n")
            .sends("Loaded cached credentials.")
            .sends("{broken")
            .sends("[".repeat(100_000))
            .sends("{'id':$id,'level':'debug'}")
            .sends("{'jsonrpc':'2.0','id':99,'result':{'stopReason':'end_turn'}}")
            .sends("{'jsonrpc':'2.0','method':'session/update','params':[1]}")
            .sends("{'jsonrpc':'2.0','method':'_vendor/news'}")
            .step("raw", "fffe000a")
            .sends(AcpScript.chunk("another session", "not ours"))
            .says("b")
            .finishes();

    assertThat(play(script))
        .filteredOn(event -> !(event instanceof AgentEvent.KeepAlive))
        .containsExactly(text("a"), text("b"), FINISHED);
    assertThat(answers()).isEmpty();
  }

  @Test
  void aMessageIsFoundAmongOtherBytesOnItsLine() throws Exception {
    AcpScript script =
        AcpScript.inTurn()
            .raw("Downloading... 40%\r")
            .says("a")
            .raw("\u001b]0;title\u0007{ {'cut': [")
            .says("b")
            .sends(AcpScript.chunk("s", "c") + "done {")
            .sends("{'level':'debug'}" + AcpScript.chunk("s", "é") + AcpScript.chunk("s", "e"))
            .sends("log {'about':" + AcpScript.chunk("s", "only quoted") + "}")
            .step("raw", "fffe00e2")
            .step("fill", 100_000)
            .finishes();

    assertThat(play(script))
        .containsExactly(text("a"), text("b"), text("c"), text("é"), text("e"), FINISHED);
  }

  @Test
  void anUnknownRequestIsAnsweredWithMethodNotFound() throws Exception {
    AcpScript script =
        AcpScript.inTurn()
            .sends("{'jsonrpc':'2.0','id':0,'method':'fs/write_text_file','params':{}}")
            .awaits("-32601")
            .finishes();

    assertThat(play(script)).containsExactly(FINISHED);
    assertThat(answers())
        .containsExactly(
            json("{'jsonrpc':'2.0','id':0,'error':{'code':-32601,'message':'Method not found'}}"));
  }

  @Test
  void aLineOfExactlyTheLimitWorks() throws Exception {
    String[] around = AcpScript.chunk("s", "@").split("@", -1);
    int length = LineReader.LIMIT - around[0].length() - around[1].length();
    AcpScript script =
        AcpScript.inTurn().raw(around[0]).step("fill", length).sends(around[1]).finishes();

    List<AgentEvent> events = prompt(open(untapped(script), context()), "go").rest();

    assertThat(((AgentEvent.Text) events.get(0)).text().length()).isEqualTo(length);
    assertThat(events.get(1)).isEqualTo(FINISHED);
  }

  @ParameterizedTest
  @ValueSource(longs = {LineReader.LIMIT + 1, Long.MAX_VALUE})
  void aLongerLineFailsTheTurnWithoutWaitingForItsEnd(long length) throws Exception {
    AgentSession session = open(AcpScript.inTurn().says("kept").step("fill", length));

    List<AgentEvent> events = prompt(session, "go").rest();

    assertThat(events).startsWith(text("kept"));
    assertThat(failure(events)).contains("sent a protocol line over 64 MB");
    assertThat(session.isAlive()).isFalse();
  }

  @Test
  void deepNestingFailsTheTurn() throws Exception {
    String deep = "[".repeat(100_000) + "]".repeat(100_000);

    assertThat(failure(play(AcpScript.inTurn().updates("tool_call", "'rawInput':" + deep))))
        .contains("nested too deeply");
  }

  @ParameterizedTest
  @ValueSource(ints = {497, 498})
  void aMessageMayBeNested500Deep(int arrays) throws Exception {
    // The message, its parameters and the update are the first three levels.
    String nested = "[".repeat(arrays) + "]".repeat(arrays);

    List<AgentEvent> events =
        play(AcpScript.inTurn().updates("plan", "'entries':" + nested).finishes());

    assertThat(events.contains(FINISHED)).isEqualTo(arrays == 497);
  }

  @Test
  void aVeryLongFieldNameIsNoReasonToFail() throws Exception {
    String field = "'" + "n".repeat(100_000) + "':1";

    assertThat(play(AcpScript.inTurn().updates("plan", field).finishes())).endsWith(FINISHED);
  }

  @Test
  void millionsOfTinyValuesFailTheTurn() throws Exception {
    String many = "[" + "1,".repeat(4_000_000) + "1]";

    assertThat(failure(play(AcpScript.inTurn().updates("tool_call", "'rawInput':" + many))))
        .contains("too many values");
  }

  @Test
  void aFloodOnStandardErrorBlocksNothingAndOnlyItsEndIsShown() throws Exception {
    AcpScript script =
        AcpScript.inTurn()
            .step("flood", 20_000_000)
            .says("through")
            .step("stderr", "\u001b[31mout of memory\u001b[0m")
            .step("exit", 3);

    List<AgentEvent> events = play(script);

    assertThat(events).startsWith(text("through"));
    assertThat(failure(events))
        .contains("exited with code 3")
        .endsWith("xout of memory")
        .hasLineCount(1)
        .hasSizeLessThan(1_500);
  }

  @Test
  void textSurvivesAHostWhoseCharsetIsNotUtf8() throws Exception {
    List<String> command = AcpScript.java(Latin1Host.class, "");
    command.set(command.indexOf("-cp") + 1, System.getProperty("java.class.path"));
    command.add(1, "-Dfile.encoding=ISO-8859-1");
    command.addAll(
        AcpScript.command(
            folder, AcpScript.opened().awaits(WIDE.substring(0, 4)).says(WIDE).finishes()));
    ProcessBuilder host = new ProcessBuilder(command).directory(folder.toFile());
    host.environment().put("LC_ALL", "C");

    byte[] output = host.start().getInputStream().readAllBytes();

    assertThat(new String(output, UTF_8)).isEqualTo(List.of(text(WIDE), FINISHED).toString());
  }

  private AcpAgent.Builder untapped(AcpScript script) {
    return AcpAgent.builder(AcpScript.command(folder, script));
  }

  /** Prints the events of one turn of the agent that its arguments start. */
  static final class Latin1Host {
    private Latin1Host() {}

    public static void main(String[] command) throws Exception {
      AgentContext context =
          AgentContext.builder("m", Path.of(""), new VirtualScheduler(), Runnable::run).build();
      AgentSession session = AcpAgent.command(List.of(command)).open(context);
      await(session.ready());
      ReceivedEvents events = new ReceivedEvents();
      session.prompt("t", Prompt.of(WIDE).withFile(WIDE), events);
      System.out.write(events.rest().toString().getBytes(UTF_8));
      System.out.flush();
      await(session.close());
    }
  }
}
