package dev.muster.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.MusterException;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** All of it goes to the test's own server, and none of it may start a run. */
class BadRequestTest extends ServerCase {
  private static final String RUNS = ServedRepository.P + "/runs";
  private static final String BEARER = "Authorization: Bearer " + ServedRepository.TOKEN;
  private static final String LIST = "GET /api/v1/projects HTTP/1.1";

  @BeforeAll
  static void saveATeam() {
    served.team("T", "solo");
  }

  @AfterAll
  static void nothingChanged() {
    assertThat(served.muster.runs()).isEmpty();
    assertThat(served.agent.opened()).isEmpty();
  }

  @Test
  void everyRouteWantsTheToken() {
    for (ApiRoute route : Router.of(List.of(), Runnable::run).routes()) {
      String path = route.path().replace("{project}", "shop").replaceAll("[{}]", "");
      send(route.method() + " /api/v1" + path + " HTTP/1.1", "Host: localhost")
          .refused(401, "Authorization: Bearer");
    }
    for (String wrong : List.of(BEARER + "x", BEARER.substring(0, BEARER.length() - 1))) {
      send(LIST, "Host: localhost", wrong).refused(401, "not this server's");
    }
    send("GET /api/v1/projects?token=" + ServedRepository.TOKEN + " HTTP/1.1", "Host: localhost")
        .refused(401, "Authorization");
    send("GET /api/v1/nothing HTTP/1.1", "Host: localhost").refused(401, "Authorization");
    assertThat(head(LIST, "Host: localhost")).contains("WWW-Authenticate: Bearer");
    assertThat(head(LIST, "Host: localhost", "authorization: bearer " + ServedRepository.TOKEN))
        .contains(" 200 ");
    assertThat(head(LIST, "Host: localhost", BEARER.toUpperCase(Locale.ROOT))).contains(" 401 ");
  }

  @ParameterizedTest
  @CsvSource({
    "example.test, http://example.test, the Host 'example.test'",
    "localhost.example.test, http://localhost.example.test, the Host",
    "127.0.0.1.example.test:80, null, the Host",
    "localhost:7000, http://localhost:7001, the Origin 'http://localhost:7001'",
    "localhost:7000, http://example.test, the Origin",
    "localhost:7000, null, the Origin 'null'"
  })
  void anotherSiteIsRefusedEvenWithTheToken(String host, String origin, String cause) {
    send(LIST, "Host: " + host, "Origin: " + origin, BEARER).refused(403, cause);
    send("GET / HTTP/1.1", "Host: " + host, "Origin: " + origin).refused(403, cause);
  }

  @Test
  void ourOwnSiteIsServedUnderAStrictPolicy() {
    assertThat(head(LIST, "Host: LocalHost:7000", "Origin: http://localhost:7000", BEARER))
        .contains(" 200 ", "Content-Security-Policy: default-src 'none'; script-src 'self';")
        .contains("X-Content-Type-Options: nosniff", "Cache-Control: no-store")
        .doesNotContain("unsafe", "Access-Control", "Server:");
    send("GET /api/v1/projects HTTP/1.0", BEARER).refused(403, "the Host ''");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"/openapi.json", "/page/../../openapi.json", "/%2e%2e/Json.class", "/x.js"})
  void onlyThePagesFilesAreServedWithoutTheToken(String path) {
    assertThat(head("GET " + path + " HTTP/1.1", "Host: localhost"))
        .matches("(?s)HTTP/1.1 40[04].*application/problem\\+json.*");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          {'team':'T','goal':'g','agent':'x'}         | unknown field 'agent'; this route takes team, goal
          {'team':'T','goal':'g','verify':'x'}        | unknown field 'verify'
          {'team':'T','goal':'g','permissions':'ask'} | unknown field 'permissions'
          {'team':'T'}                                | the field 'goal' is missing
          {'team':'T','goal':' '}                     | goal
          {'team':'T','goal':7}                       | 'goal' must be a string
          {'team':'T','goal':'a\\u0000'}              | holds a NUL
          {'team':'T','goal':'\\ud83d'}               | half of a surrogate pair
          {'team':'Q','goal':'g'}                     | 'Q'
          {'team':'T','goal':'g','maxIterations':0}   | 'maxIterations' must be a whole number from 1
          {'team':'T','goal':'g','maxIterations':1.5} | 'maxIterations' must be
          {'team':'T','goal':'g','maxIterations':'2'} | 'maxIterations' must be
          {'team':'T','goal':'g','worktrees':'own'}   | worktree strategy 'own'
          {'team':'T','goal':'g','goal':'h'}          | Duplicate field 'goal'
          {'team':'T','goal':'g'} {}                  | not valid JSON
          {'team':'T','goal':                         | not valid JSON at line 1
          ['T']                                       | must be a JSON object
          [[[[[[[[[[[[[[[[[[1]]]]]]]]]]]]]]]]]]       | nested more than 16 deep
          """)
  void aBadBodyIsRefusedWithItsCause(String body, String cause) {
    served.client.post(RUNS, body).refused(400, cause);
  }

  @ParameterizedTest
  @CsvSource({
    "GET, /runs?limit=0, 400, from 1 to 500",
    "GET, /runs?limit=1&limit=2, 400, given twice",
    "GET, /runs?offset=99999999999999999999, 400, whole number",
    "GET, /runs?sort=age, 400, unknown query parameter 'sort'",
    "GET, /checkpoints?session=a%00, 400, control character",
    "GET, /runs/lost, 404, no run 'lost'",
    "GET, /runs/lost/events, 404, no run 'lost'",
    "POST, /runs/lost/cancel, 404, no run 'lost'",
    "GET, /nothing, 404, no route",
    "PUT, /runs, 405, 'takes GET, POST'"
  })
  void aBadAddressIsRefusedWithItsCause(String method, String path, int status, String cause) {
    served.client.call(method, ServedRepository.P + path, "").refused(status, cause);
  }

  @Test
  void whatIsTooLargeOrNotJsonIsRefused() {
    String json = "Content-Type: application/json";
    post(json, "Content-Length: 5000000000").refused(413, "larger than 1048576 bytes");
    post(json, "Transfer-Encoding: chunked")
        .write(("100001\r\n" + " ".repeat(0x100001)).getBytes(UTF_8))
        .refused(413, "larger than");
    post(json, "Transfer-Encoding: chunked").write("zz\r\n".getBytes(UTF_8)).refused(400, "framed");
    post(json, "Content-Length: 3").write(new byte[] {'"', -1, '"'}).refused(400, "not UTF-8");
    post("Content-Type: text/plain", "Content-Length: 2")
        .write("{}".getBytes(UTF_8))
        .refused(415, "'text/plain'");
    post(json, "Cookie: " + "x".repeat(17_000)).refused(431, "Too Large");
    send("GET /api/v1/projects?%zz=a HTTP/1.1", "Host: localhost", BEARER).refused(400, "escaped");
    send("nonsense").refused(400, "cannot be read");
    served
        .client
        .post(RUNS, "{'team':'T','goal':'" + "g".repeat(100_001) + "'}")
        .refused(400, "goal");
    served.client.post(RUNS, "\uFEFF{'team':'T'}\r\n").refused(400, "'goal' is missing");
  }

  @Test
  void aServerThatWasGivenNoAgentsStartsNothing() {
    ServedProject watched =
        ServedProject.builder(served.muster, served.folder).presets(served.presets).build();
    try (MusterServer server = MusterServer.builder().project(watched).start()) {
      Client client = new Client(() -> server);

      assertThat(server.page().getFragment()).matches("token=[\\w-]{43}");
      assertThat(client.get(ServedRepository.P).path("canStart").booleanValue()).isFalse();
      client.post(RUNS, "{'team':'T','goal':'g'}").refused(409, "only watches");
    }
  }

  @Test
  void aPortInUseIsOneLine() {
    int port = served.server.port();

    assertThatThrownBy(() -> MusterServer.builder().project(served.project).port(port).start())
        .isInstanceOf(MusterException.class)
        .hasMessage("port " + port + " is in use; choose another, or 0 for any that is free");
  }

  private static RawConnection post(String... headers) {
    return send(
        "POST /api/v1" + RUNS + " HTTP/1.1",
        "Host: localhost",
        BEARER,
        String.join("\r\n", headers));
  }

  private static RawConnection send(String... lines) {
    return new RawConnection(served.server.port()).send(lines);
  }

  private static String head(String... lines) {
    try (RawConnection wire = send(lines)) {
      return wire.head();
    }
  }
}
