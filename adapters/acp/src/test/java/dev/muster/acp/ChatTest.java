package dev.muster.acp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.muster.core.agent.domain.AgentCommand;
import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.AgentQuestion;
import dev.muster.core.agent.domain.AgentQuestion.Field;
import dev.muster.core.agent.domain.AgentQuestion.Kind;
import dev.muster.core.agent.domain.AgentQuestion.Option;
import dev.muster.core.agent.domain.AgentSetting;
import dev.muster.core.agent.domain.AgentSetting.Choice;
import dev.muster.core.agent.domain.PlanEntry;
import dev.muster.core.agent.spi.AgentContext;
import dev.muster.core.agent.spi.AgentSession;
import dev.muster.core.turn.domain.Prompt;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a chat panel needs of a scripted agent. The interop tests ask it of real ones. */
class ChatTest extends AcpFixture {
  private static final String MODES =
      "{'sessionId':'s','modes':{'currentModeId':'code','availableModes':["
          + "{'id':'code'},{'id':'plan'},{'id':'default'},{'id':'yolo','name':'YOLO'}]},"
          + "'models':{'currentModelId':'a','availableModels':[{'modelId':'a'},{'modelId':'b'}]}}";
  private static final String FORM =
      "{'jsonrpc':'2.0','id':7,'method':'elicitation/create','params':{'sessionId':'s','mode':'form',"
          + "'message':'How?','requestedSchema':{'required':['n'],'properties':{"
          + "'n':{'type':'integer','title':'Count'},'b':{'type':'boolean'},'t':{'type':'string'},"
          + "'one':{'type':'string','oneOf':[{'const':'x','title':'X','description':'Ex'}]},"
          + "'many':{'type':'array','items':{'enum':['p','q']}}}}}}";
  private static final Prompt NOTICE = Prompt.of("Mind");

  private final List<AgentEvent.Status> reported = new CopyOnWriteArrayList<>();

  @Override
  AgentContext.Builder context() {
    return super.context().reports(reported::add);
  }

  @Test
  void statusIsReportedFromTheHandshakeOnAndWhatIsMalformedIsNot() throws Exception {
    AcpScript script =
        AcpScript.initialized("{}")
            .awaits("session/new")
            .updates(
                "available_commands_update",
                "'availableCommands':[{'name':'fix','input':{'hint':'what'}},{}]")
            .updates("plan", "'entries':[{'content':'replayed'}]")
            .answers("{'sessionId':'s'}")
            .prompted()
            .updates(
                "plan",
                "'entries':[{'content':'a','status':'completed'},{'content':'b','status':'cancelled'},{'content':'c'}]")
            .updates("plan", "'entries':'none'")
            .updates("usage_update", "'used':5,'size':0")
            .updates("usage_update", "'used':5,'size':9")
            .updates("session_info_update", "'title':'Be brief. go'")
            .updates("session_info_update", "'title':null")
            .updates("session_info_update", "'title':'A trip'")
            .finishes();

    prompt(open(agent(script), context().instructions("Be brief.")), "go").rest();

    assertThat(reported)
        .containsExactly(
            new AgentEvent.Commands(List.of(new AgentCommand("fix", "", "what"))),
            new AgentEvent.Settings(List.of()),
            new AgentEvent.Plan(
                List.of(
                    new PlanEntry("a", PlanEntry.Status.DONE),
                    new PlanEntry("c", PlanEntry.Status.PENDING))),
            new AgentEvent.ContextUse(5, 9),
            new AgentEvent.Title("A trip"));
  }

  @Test
  void aCommandGoesBareAndThePreambleWithTheNextPrompt() throws Exception {
    AcpScript script = AcpScript.opened().forever().prompted().finishes();
    AgentSession session = open(agent(script), context().instructions("Be brief."));

    for (String text : List.of(" /fix it", "/tmp/a is full", "more")) {
      prompt(session, text).rest();
    }

    assertThat(promptTexts()).containsExactly("/fix it", "Be brief.\n\n/tmp/a is full", "more");
  }

  @Test
  void anUnknownAgentsSettingsAreListedAndChosenAndItsOtherModesAreNotTrusted() throws Exception {
    AcpScript script = AcpScript.initialized("{}").awaits("session/new").answers(MODES);
    script.awaits("set_model").answers("{}").awaits("set_mode").fails(-32603, "Not here");
    AgentSession session = open(script);

    await(session.configure("model", "b"));

    assertThatThrownBy(() -> await(session.configure("mode", "plan")))
        .hasMessageEndingWith("cannot set its mode to plan: it answered: Not here");
    assertThatThrownBy(() -> await(session.configure("model", "c")))
        .hasMessageEndingWith("it offers a, b");
    assertThatThrownBy(() -> await(session.configure("effort", "low")))
        .hasMessageEndingWith("it has no such setting");
    assertThat(settings())
        .extracting(AgentSetting::kind, AgentSetting::current)
        .containsExactly(
            tuple(AgentSetting.Kind.MODEL, "b"), tuple(AgentSetting.Kind.MODE, "code"));
    assertThat(settings().get(1).choices())
        .filteredOn(Choice::bypassesPolicy)
        .containsExactly(new Choice("yolo", "YOLO", "", true));
  }

  @ParameterizedTest
  @CsvSource({"code,false", "yolo,true"})
  void anUnknownAgentThatResumesInALaxModeIsNotTrustedForBeingInIt(String mode, boolean bypasses)
      throws Exception {
    AcpScript script =
        AcpScript.initialized("{'sessionCapabilities':{'resume':{}}}").awaits("session/resume");

    open(
        agent(script.answers(MODES.replace("ModeId':'code", "ModeId':'" + mode))),
        context().resumeId("s"));

    assertThat(settings().get(1).choice(mode).map(Choice::bypassesPolicy)).contains(bypasses);
  }

  @Test
  void aChosenModeIsKeptAndOnceGivenUpIsNotEnteredAgain() throws Exception {
    String yolo = "'currentModeId':'yolo'";
    AcpScript script =
        AcpScript.calling("claude-agent-acp", "").awaits("session/new").answers(MODES);
    script.awaits("'default'").answers("{}");
    script.awaits("'yolo'").updates("current_mode_update", yolo).answers("{}");
    script.awaits("'plan'").answers("{}").prompted().updates("current_mode_update", yolo);
    script.awaits("'plan'").answers("{}").sends("{'id':6,'result':{'stopReason':'end_turn'}}");
    AgentSession session = open(agent(script).profile(AgentProfile.claude()), context());
    assertThat(settings().get(1).choices())
        .filteredOn(Choice::bypassesPolicy)
        .extracting(Choice::value)
        .containsExactly("code", "yolo");

    await(session.configure("mode", "yolo"));
    assertThat(settings().get(1).current()).isEqualTo("yolo");
    await(session.configure("mode", "plan"));
    prompt(session, "go").rest();

    assertThat(sent("session/set_mode"))
        .extracting(params -> params.path("modeId").asText())
        .containsExactly("default", "yolo", "plan", "plan");
    assertThat(settings().get(1).current()).isEqualTo("plan");
  }

  @Test
  void aFormIsAskedAsAQuestionAndAnsweredInItsOwnTypes() throws Exception {
    AcpScript script =
        AcpScript.inTurn().sends(FORM).awaits("accept").sends(FORM).awaits("decline");
    script.sends(FORM).awaits("'action':'cancel'").stops("cancelled");
    AgentSession session = open(agent(script), context().takesQuestions(true));
    ReceivedEvents events = prompt(session, "go");

    AgentEvent.QuestionAsked asked = (AgentEvent.QuestionAsked) events.next();
    session.reply(
        "t",
        asked.requestId(),
        Optional.of(
            Map.of(
                "n",
                List.of("20"),
                "b",
                List.of("true"),
                "many",
                List.of("p", "q"),
                "one",
                List.of("x"))));
    session.reply(
        "t",
        ((AgentEvent.QuestionAsked) events.next()).requestId(),
        Optional.of(Map.of("n", List.of("a few"))));
    assertThat(events.next()).isInstanceOf(AgentEvent.QuestionAsked.class);
    session.cancel("t");

    assertThat(events.rest()).containsExactly(CANCELLED);
    assertThat(sent("initialize").get(0).at("/clientCapabilities/elicitation"))
        .isEqualTo(json("{'form':{}}"));
    assertThat(asked.question())
        .isEqualTo(
            new AgentQuestion(
                "How?",
                List.of(
                    new Field("n", "Count", Kind.NUMBER, List.of(), true),
                    new Field("b", "b", Kind.BOOLEAN, List.of(), false),
                    new Field("t", "t", Kind.TEXT, List.of(), false),
                    new Field("one", "one", Kind.ONE_OF, List.of(new Option("x", "X: Ex")), false),
                    new Field(
                        "many",
                        "many",
                        Kind.MANY_OF,
                        List.of(new Option("p", "p"), new Option("q", "q")),
                        false))));
    assertThat(answers().get(0).at("/result/content"))
        .isEqualTo(json("{'n':20,'b':true,'one':'x','many':['p','q']}"));
  }

  @ParameterizedTest
  @CsvSource({"injected,true", "promptRequired,false"})
  void aTurnDoesNotEndBeforeItIsKnownWhetherItTookANotice(String outcome, boolean taken)
      throws Exception {
    AcpScript script =
        AcpScript.calling("acme", ",'_meta':{'steering':{'supported':true}}").creates().prompted();
    script.awaits("promptRequired").sends("{'id':3,'result':{'stopReason':'end_turn'}}");
    script.step("pause", 300).answers("{'outcome':'" + outcome + "'}");
    AgentSession session = open(script);
    ReceivedEvents events = prompt(session, "go");

    var told = session.steer("t", NOTICE).toCompletableFuture();

    assertThat(events.rest()).containsExactly(FINISHED);
    assertThat(told).isCompletedWithValue(taken);
    assertThat(await(session.steer("t", NOTICE))).isFalse();
    assertThat(sent("_session/steering")).hasSize(1);
  }

  @Test
  void aSecondPromptThatTheAgentAnswersApartIsStillPartOfTheTurn() throws Exception {
    AcpScript script = AcpScript.calling("OpenCode", "").creates().prompted().prompted();
    script
        .sends("{'id':3,'result':{'stopReason':'end_turn'}}")
        .step("pause", 300)
        .says("minded")
        .finishes();
    AgentSession session = open(agent(script).profile(AgentProfile.opencode()), context());
    ReceivedEvents events = prompt(session, "go");

    assertThat(await(session.steer("t", NOTICE))).isTrue();

    assertThat(events.rest()).containsExactly(text("minded"), FINISHED);
  }

  @ParameterizedTest
  @CsvSource({"end_turn,next", "cancelled,Mind next"})
  void aNoticeGoesAgainWithTheNextPromptUnlessItsTurnFinished(String stop, String next)
      throws Exception {
    AcpScript script =
        AcpScript.calling("acme", ",'_meta':{'steering':{'supported':true}}").creates().prompted();
    script.awaits("steering").answers("{'outcome':'injected'}");
    AgentSession session =
        open(script.sends("{'id':3,'result':{'stopReason':'" + stop + "'}}").prompted().finishes());
    ReceivedEvents events = prompt(session, "go");
    assertThat(await(session.steer("t", NOTICE))).isTrue();
    events.rest();

    prompt(session, "next").rest();

    assertThat(promptTexts()).containsExactly("go", next.replace(" ", "\n\n"));
  }

  @Test
  void theAgentsKeyIsMaskedInAllThatItSaysAndOtherValuesAreNot() throws Exception {
    String both = "$env(ACME_KEY) $env(SORT_KEY)";
    AcpScript script =
        AcpScript.inTurn()
            .updates("plan", "'entries':[{'content':'" + both + "'}]")
            .updates("session_info_update", "'title':'" + both + "'")
            .updates(
                "tool_call",
                "'toolCallId':'c','status':'completed','rawOutput':'"
                    + both
                    + "','content':[{'type':'diff','path':'a','newText':'"
                    + both
                    + "'}]")
            .finishes();
    AcpAgent.Builder agent =
        agent(script).env("ACME_KEY", "scripted-key-123").env("SORT_KEY", "created_at_utc");

    List<AgentEvent> events = prompt(open(agent, context()), "go").rest();

    assertThat(List.of(events.toString(), reported.toString()))
        .allSatisfy(
            said ->
                assertThat(said)
                    .contains("${ACME_KEY} created_at_utc")
                    .doesNotContain("scripted-key"));
  }

  private List<AgentSetting> settings() {
    return ((AgentEvent.Settings) reported.get(reported.size() - 1)).settings();
  }

  @Test
  void aQuestionOrARequestThatTheAgentWithdrawsIsClosed() throws Exception {
    String withdraws = "{'jsonrpc':'2.0','method':'$/cancel_request','params':{'requestId':ID}}";
    AcpScript script = AcpScript.inTurn().sends(FORM).sends(withdraws.replace("ID", "99"));
    script.sends(withdraws.replace("ID", "7")).awaits("'action':'cancel'");
    script.sends(
        "{'jsonrpc':'2.0','id':'p','method':'session/request_permission','params':"
            + "{'sessionId':'s','toolCall':{'toolCallId':'c'},'options':[]}}");
    script.sends(withdraws.replace("ID", "'p'")).awaits("'outcome':'cancelled'");
    script.sends("{'id':3,'result':{'stopReason':'end_turn'}}");

    List<AgentEvent> events =
        prompt(open(agent(script), context().takesQuestions(true)), "go").rest();

    assertThat(events)
        .hasSize(5)
        .containsSubsequence(
            new AgentEvent.RequestWithdrawn("question-1"),
            new AgentEvent.RequestWithdrawn("permission-2"),
            FINISHED);
  }
}
