package dev.muster.acp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.spi.AgentSession;
import dev.muster.core.json.internal.Json;
import dev.muster.core.turn.domain.FailureCause;
import dev.muster.core.turn.domain.FailureCause.SignInNeeded;
import dev.muster.core.turn.domain.FailureCause.UsageLimit;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SignInTest extends AcpFixture {
  private static final String METHODS =
      ",'authMethods':[{'id':'browser','name':'Browser','description':'Opens a page'},"
          + "{'id':'api-key','name':'Key'}]";
  private static final SignInNeeded NEEDED =
      new SignInNeeded(
          List.of(
              new SignInNeeded.Method("browser", "Browser", "Opens a page"),
              new SignInNeeded.Method("api-key", "Key", "")));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          'id':'api-key'                                              | ACME_API_KEY
          'id':'acme-api-key'                                         | ACME_API_KEY
          'id':'own','description':'Needs `ACME_TOKEN` to be set'     | ACME_TOKEN
          'id':'own','type':'env_var','vars':[{'name':'ACME_TOKEN'}]  | ACME_TOKEN
          """)
  void aKeyInTheEnvironmentIsUsedAndNeverSent(String method, String variable) throws Exception {
    AcpScript script =
        demanding("acme", ",'authMethods':[{'id':'browser'},{" + method + "}]")
            .awaits("authenticate")
            .answers("{}")
            .creates();

    open(alone(script).env(variable, "secret-key"), context());

    assertThat(sent("authenticate"))
        .containsExactly(Json.object().set("methodId", json("{" + method + "}").path("id")));
  }

  @Test
  void withNoKeyOfItsOwnTheFailureListsTheMethods() throws Exception {
    AgentSession session =
        begin(
            alone(demanding("codex-acp", METHODS))
                .env("OTHER_API_KEY", "secret-key")
                .env("OPENAI_API_KEY", " "),
            context());

    assertThat(causeOfNotOpening(session)).isEqualTo(NEEDED);
    assertThat(whyNotOpened(session))
        .contains("CODEX_API_KEY or OPENAI_API_KEY", "browser (Opens a page), api-key (Key)");
    assertThat(sent("authenticate")).isEmpty();
  }

  @Test
  void theUsersMethodIsUsedFirstAndMayOutlastTheHandshakesLimit() throws Exception {
    AcpScript script =
        AcpScript.calling("acme", METHODS).awaits("authenticate").sends("{'opening':'a page'}");
    script.step("shell", "until [ -e done ]; do sleep 0.02; done").answers("{}").creates();
    AgentSession session =
        begin(alone(script).env("PATH", System.getenv("PATH")), context().signIn("browser"));
    awaitReceived("a page");

    scheduler.advance(Duration.ofMinutes(5));
    Files.writeString(folder.resolve("done"), "");

    assertThat(await(session.ready()).id()).isEqualTo("s");
    assertThat(sent("authenticate")).containsExactly(json("{'methodId':'browser'}"));
  }

  @ParameterizedTest
  @CsvSource({
    "other,it has no method other",
    "shell,shell must be done in a terminal",
    "browser,it said: Denied"
  })
  void aMethodThatCannotBeUsedSaysWhy(String method, String why) throws Exception {
    AcpScript script =
        AcpScript.calling(
            "acme", ",'authMethods':[{'id':'browser'},{'id':'shell','type':'terminal'}]");
    AgentSession session =
        begin(
            alone(script.awaits("authenticate").fails(-32603, "Denied")), context().signIn(method));

    assertThat(causeOfNotOpening(session)).isInstanceOf(SignInNeeded.class);
    assertThat(whyNotOpened(session)).endsWith(why);
  }

  @Test
  void aMethodForATerminalHasItsCommandWithoutTheHostsArguments() throws Exception {
    String methods =
        ",'authMethods':[{'id':'browser'},"
            + "{'id':'shell','type':'terminal','args':['log in'],'env':{'MODE':'tty','-i':'x'}}]";
    AgentSession session = begin(alone(demanding("acme", methods)), context());

    List<SignInNeeded.Method> offered = ((SignInNeeded) causeOfNotOpening(session)).methods();
    assertThat(offered.get(0).command()).isEmpty();
    assertThat(offered.get(1).command().orElseThrow())
        .hasSize(4)
        .startsWith("env", "MODE=tty")
        .endsWith("log in");
    assertThat(KnownProfiles.claude().signInMethods().get(0).command())
        .contains(List.of("claude-agent-acp", "--cli", "auth", "login"));
  }

  @Test
  void aKeyThatDoesNotHelpIsTriedOnce() throws Exception {
    AcpScript refused = demanding("acme", METHODS).awaits("authenticate").fails(-32603, "Revoked");
    AcpScript useless = demanding("acme", METHODS).awaits("authenticate").answers("{}");
    useless.awaits("session/new").fails(-32000, "Revoked");

    for (AcpScript script : List.of(refused, useless)) {
      AgentSession session = begin(withKey(script), context());
      assertThat(causeOfNotOpening(session)).isEqualTo(NEEDED);
      assertThat(whyNotOpened(session)).contains("Revoked");
    }
    assertThat(sent("authenticate")).hasSize(2);
  }

  @Test
  void aSessionIsStillResumedAfterSigningIn() throws Exception {
    AcpScript script =
        AcpScript.calling(
                "acme", METHODS + ",'agentCapabilities':{'sessionCapabilities':{'resume':{}}}")
            .awaits("session/resume")
            .fails(-32000, "Who?")
            .awaits("authenticate")
            .answers("{}")
            .awaits("session/resume")
            .answers("{}");

    assertThat(await(open(withKey(script), context().resumeId("s")).ready()).resumed()).isTrue();
  }

  @Test
  void aDemandAtThePromptIsMetAndThePromptSentAgain() throws Exception {
    AcpScript script = demandingLate().awaits("authenticate").answers("{}");
    script.prompted().says("in").finishes();

    assertThat(prompt(open(withKey(script), context()), "go").rest())
        .containsExactly(text("in"), FINISHED);
    assertThat(promptTexts()).containsExactly("go", "go");
  }

  @Test
  void aDemandAtThePromptThatNeedsAPersonIsTypedAndRetiresTheProcess() throws Exception {
    AcpScript again = demandingLate().awaits("authenticate").answers("{}");
    again.prompted().fails(-32000, "Authentication required");
    AcpScript afterWork = AcpScript.calling("acme", METHODS).creates().prompted().says("half");
    afterWork.fails(-32000, "Please log in");

    for (AcpAgent.Builder agent :
        List.of(alone(demandingLate()), withKey(again), withKey(afterWork))) {
      AgentSession session = open(agent, context());

      assertThat(prompt(session, "go").rest())
          .last()
          .isInstanceOfSatisfying(
              AgentEvent.Failed.class, failed -> assertThat(failed.cause()).contains(NEEDED));
      assertThat(session.isAlive()).isFalse();
    }
    assertThat(sent("authenticate")).hasSize(1);
  }

  @Test
  void atAPromptOnlyWordsThatAskForASignInAreADemand() throws Exception {
    List<String> others =
        List.of(
            "No author is set",
            "Cannot reach https://example.invalid/oauth/login?x=1",
            "Cannot parse src/authentication.js",
            "The catalog in use is broken");
    AcpScript script = AcpScript.opened();
    others.forEach(words -> script.prompted().fails(-32000, words));
    AgentSession session = open(script.prompted().fails(-32000, "Please run /login"));

    for (String words : others) {
      assertThat(causeOfTurn(session)).as(words).isEmpty();
    }
    assertThat(causeOfTurn(session)).containsInstanceOf(SignInNeeded.class);
  }

  @Test
  void aUsageLimitWithTheCodeOfADemandIsAUsageLimit() throws Exception {
    String limit = "Usage limit reached. Log in with another account, or try again at 18:00";
    AcpScript opening =
        AcpScript.calling("acme", METHODS).awaits("session/new").fails(-32000, limit);
    AcpScript signingIn = demanding("acme", METHODS).awaits("authenticate").fails(-32000, limit);

    for (AcpScript script : List.of(opening, signingIn)) {
      assertThat(causeOfNotOpening(begin(withKey(script), context())))
          .isInstanceOf(UsageLimit.class);
    }
    assertThat(sent("authenticate")).hasSize(1);
    assertThat(causeOfTurn(open(AcpScript.inTurn().fails(-32000, limit))))
        .containsInstanceOf(UsageLimit.class);
  }

  @ParameterizedTest
  @CsvSource({"Service unavailable", "Your credit balance is too low"})
  void anotherCauseAtTheOpeningIsNoDemand(String words) throws Exception {
    AcpScript script = AcpScript.initialized("{}").awaits("session/new").fails(-32000, words);

    assertThat(whyNotOpened(begin(agent(script), context()))).endsWith("-32000: " + words);
  }

  private static Optional<FailureCause> causeOfTurn(AgentSession session) throws Exception {
    List<AgentEvent> events = prompt(session, "go").rest();
    return ((AgentEvent.Failed) events.get(events.size() - 1)).cause();
  }

  private AcpAgent.Builder alone(AcpScript script) {
    return agent(script).inheritEnvironment(false);
  }

  private AcpAgent.Builder withKey(AcpScript script) {
    return alone(script).env("ACME_API_KEY", "secret-key");
  }

  private static AcpScript demanding(String name, String methods) {
    return AcpScript.calling(name, methods).awaits("session/new").fails(-32000, "Who?");
  }

  private static AcpScript demandingLate() {
    return AcpScript.calling("acme", METHODS)
        .creates()
        .prompted()
        .fails(-32000, "Authentication required");
  }
}
