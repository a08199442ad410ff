package dev.muster.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.json.internal.Json;
import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.fakes.Script;
import dev.muster.orchestration.Run;
import dev.muster.orchestration.gate.spi.Gate;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.review.ReviewOptions;
import dev.muster.review.Reviewer;
import dev.muster.review.finding.domain.Finding;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Every operation, as a client would use it. {@link Client} holds each answer to its schema. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ApiTest extends ServerCase {
  private static final String P = ServedRepository.P;
  private static final AtomicInteger TESTS_RUN = new AtomicInteger();

  @AfterEach
  void reset() {
    served.options = UnaryOperator.identity();
    TESTS_RUN.incrementAndGet();
  }

  @AfterAll
  static void everyOperationWasUsed() {

    long tests =
        Stream.of(ApiTest.class.getDeclaredMethods())
            .filter(method -> method.isAnnotationPresent(Test.class))
            .count();
    if (TESTS_RUN.get() == tests) {
      assertThat(client.succeeded)
          .containsExactlyInAnyOrderElementsOf(
              Client.DESCRIPTION.document.findValuesAsText("operationId"));
    }
  }

  @Test
  @Order(1)
  void showsTheCollisionsOfWorktreesThatItDidNotMake() throws IOException {
    assertThat(client.get("/openapi.json")).isEqualTo(Client.DESCRIPTION.document);
    assertThat(client.get("/projects").path("projects")).containsExactly(client.get(P));
    try (EventStreamReader events = client.events(P + "/events")) {
      for (String name : List.of("left", "right")) {
        served.git("worktree", "add", "--quiet", "../" + name);
        Files.writeString(
            served.folder.resolveSibling(name).resolve("app.py"), "one\n" + name + "\nthree\n");
      }

      JsonNode collision = client.get(P + "/collisions").at("/collisions/0");

      assertThat(texts(collision, "/sessionA", "/sessionB", "/severity", "/files/0/path"))
          .containsExactly("left", "right", "hot", "app.py");
      assertThat(collision.at("/files/0/ranges")).hasToString("[{\"start\":2,\"end\":2}]");
      JsonNode shown = events.until("collisions", now -> now.at("/collisions/0").equals(collision));
      assertThat(texts(shown, "/worktrees/0/path", "/worktrees/0/branch", "/worktrees/0/run"))
          .containsExactly(served.folder.resolveSibling("left").toString(), "left", "null");
      served.git("worktree", "remove", "--force", "../left");
      served.git("worktree", "remove", "--force", "../right");
      assertThat(client.get(P + "/collisions").path("collisions")).isEmpty();
      events.until("collisions", now -> now.path("collisions").isEmpty());
    }
    client.call("GET", "/projects/other/collisions", "").refused(404, "no project 'other'");
  }

  @Test
  @Order(2)
  void tiesCollisionsToMembers() {
    served.scripts.put("ann", Script.empty().write("app.py", "ann\n").say("Edited.").hang());
    served.scripts.put("bob", Script.empty().write("app.py", "bob\n").say("Edited.").hang());
    String run = served.start(served.team("Rivals", "ann", "bob"), ",'worktrees':'fully-isolated'");
    try (EventStreamReader events = client.events(run + "/events")) {
      events.until("session.text_streamed");
      events.until("session.text_streamed");
    }

    JsonNode collisions = client.get(P + "/collisions").path("collisions");

    assertThat(collisions).hasSize(1);
    assertThat(client.get(P + "/collisions").path("worktrees").findValuesAsText("run"))
        .filteredOn(ServedRepository.id(run)::equals)
        .hasSize(3);
    assertThat(texts(collisions.get(0), "/sessionA", "/sessionB"))
        .isEqualTo(texts(client.get(run), "/members/1/worktree", "/members/2/worktree"));
    client.post(run + "/cancel", "").is(202);
    assertThat(served.finish(run).path("outcome").asText()).isEqualTo("cancelled");
    client.post(run + "/cancel", "").refused(409, "has ended");
    client.post(run + "/resume", "").refused(409, "has ended");
  }

  @Test
  void answersABlockedRun() {
    served.scripts.put("asker", Script.says("Which file?\n[[BLOCKED]]"));
    String run = served.start(served.team("Askers", "asker"));
    assertThat(served.finish(run).path("question").asText()).isEqualTo("Which file?");
    assertThat(texts(client.get(run), "/outcome", "/question", "/resumable"))
        .containsExactly("blocked", "Which file?", "true");
    client.post(run + "/resume", "").refused(409, "is blocked");
    client.post(run + "/go-on", "{'text':' '}").refused(400, "give 'text'");
    served.scripts.put("asker", Script.says("Tidied.").write("app.py", "one\n"));

    client.post(run + "/go-on", "{'text':'app.py'}").is(202);

    served.muster.running(ServedRepository.id(run)).ifPresent(Run::await);
    assertThat(texts(client.get(run), "/outcome", "/answer", "/files/0/path", "/files/0/removed"))
        .containsExactly("completed", "Tidied.", "app.py", "2");
    client.post(run + "/go-on", "{'allowTestChanges':true}").refused(409, "is not blocked");
  }

  @Test
  void allowsEditsToACheckOnlyIfTheClientSaysSo() {
    served.options = options -> options.gate(Gate.command("! git grep -q two")).checkPath("app.py");
    served.scripts.put("editor", Script.says("Edited.").write("app.py", "one\n"));
    String run = served.start(served.team("Editors", "editor"));
    served.finish(run);
    served.options = options -> options.allowTestChanges(true);

    client.post(run + "/go-on", "{'text':'Try again'}").is(202);

    served.muster.running(ServedRepository.id(run)).ifPresent(Run::await);
    assertThat(
            texts(
                client.get(run),
                "/outcome",
                "/evidence/checks/0/status",
                "/evidence/editsToAllow/0/path"))
        .containsExactly("blocked", "needs_check_edits", "app.py");

    client.post(run + "/go-on", "{'allowTestChanges':true}").is(202);

    served.muster.running(ServedRepository.id(run)).ifPresent(Run::await);
    assertThat(texts(client.get(run), "/outcome", "/evidence/checks/0/onCleanCheckout"))
        .containsExactly("completed", "true");
  }

  @Test
  void deletesAUsersTeamWhateverItsName() {
    String name = served.team("R&D 50%/50% a+b é", "solo");
    String path = P + "/teams/user/" + URLEncoder.encode(name, UTF_8).replace("+", "%20");
    assertThat(client.get(P + "/teams").findValuesAsText("name")).contains(name);

    client.call("DELETE", path, "").is(204);

    assertThat(client.get(P + "/teams").findValuesAsText("name")).doesNotContain(name);
    client.call("DELETE", path, "").refused(404, name);
    client.call("DELETE", P + "/teams/built-in/x", "").refused(400, "cannot be deleted");
  }

  @Test
  void steersARun() {
    served.scripts.put("slow", Script.says("Working.").hang());
    String run = served.start(served.team("Steered", "slow", "next"), ",'maxIterations':3");
    try (EventStreamReader events = client.events(run + "/events")) {
      events.until("session.text_streamed");
      assertThat(texts(client.get(run), "/state", "/maxIterations", "/members/1/working"))
          .containsExactly("running", "3", "true");
      assertThat(texts(client.get(P + "/runs?limit=1"), "/runs/0/id", "/runs/0/controllable"))
          .containsExactly(ServedRepository.id(run), "true");
      String second = served.start("Steered");
      client.post(second + "/go-on", "{'text':'More'}").refused(409, "has not ended");
      client.post(second + "/cancel", "").is(202);
      served.finish(second);

      client.post(run + "/messages", "{'text':'Mind the tabs','member':'NEXT'}").is(204);
      client.post(run + "/messages", "{'text':'x','member':'nobody'}").refused(400, "nobody");
      client.post(run + "/pause", "").is(202);
      client.post(run + "/pause", "").is(202);
      events.until("run.pause_requested");
      assertThat(client.get(run).path("state").asText()).isEqualTo("pausing");
      client.post(run + "/members/nobody/stop", "").refused(404, "no member 'nobody'");
      assertThat(client.post(run + "/members/slow/stop", "").is(200))
          .hasToString("{\"stopped\":true}");
      events.until("run.run_paused");
      client.post(run + "/pause", "").is(202);
      assertThat(client.get(P + "/runs").at("/runs/1/state").asText()).isEqualTo("paused");
      assertThat(texts(client.get(run), "/state", "/members/1/lastOutcome"))
          .containsExactly("paused", "aborted");
      client.post(run + "/resume", "").is(202);

      assertThat(events.until("session.turn_started").at("/data/prompt").asText())
          .contains("Mind the tabs");
      JsonNode end = events.until("run.run_ended").path("data");
      assertThat(texts(client.get(run), "/outcome", "/reason"))
          .isEqualTo(texts(end, "/outcome", "/reason"));
    }
  }

  @Test
  void putsPermissionRequestsToTheClientsEvenAcrossARestart() {
    served.options = options -> options.permissions(PermissionPolicy.ASK);
    Script asking = Script.empty();
    for (String command : List.of("make", "rm -r build", "make clean")) {
      ToolCall call = ToolCall.of(command, ToolKind.EXECUTE, command);
      asking = asking.ask(call, Script.says("yes;"), Script.says("no;"));
    }
    served.scripts.put("asker", asking);
    String run = served.start(served.team("Askers", "asker"));
    String first = P + "/permissions/" + asked("make").path("id").asText();
    served.restartServer();
    assertThat(texts(client.get(P + "/permissions"), "/permissions/0/run", "/permissions/0/member"))
        .containsExactly(ServedRepository.id(run), "asker");

    client.post(first, "{'allow':'yes'}").refused(400, "'allow' must be true or false");
    client.post(first, "{'allow':true}").is(204);
    client.post(first, "{'allow':false}").refused(404, "it has already been allowed");
    client
        .post(P + "/permissions/lost", "{'allow':true}")
        .refused(404, "no waiting permission request");
    client
        .post(P + "/permissions/" + asked("rm -r build").path("id").asText(), "{'allow':false}")
        .is(204);
    asked("make clean");
    try (EventStreamReader events = client.events(P + "/events")) {
      client.post(run + "/cancel", "").is(202);
      events.until("permissions", now -> now.path("permissions").isEmpty());
    }

    assertThat(client.get(P + "/permissions").findValuesAsText("how"))
        .containsExactly("allowed", "denied", "withdrawn");
    served.finish(run);
    String session = client.get(run + "/sessions").at("/sessions/0/id").asText();
    String said =
        client
            .get(run + "/sessions/" + session + "/history")
            .path("messages")
            .valueStream()
            .filter(message -> message.path("role").asText().equals("agent"))
            .map(message -> message.path("text").asText())
            .collect(Collectors.joining());
    assertThat(said).startsWith("yes;no;");
  }

  @Test
  void pagesAHistoryAndReportsWithoutItsText() {
    Script busy = Script.empty();
    for (int i = 0; i < 260; i++) {
      busy = busy.tool(ToolCall.of("c" + i, ToolKind.READ, "read " + i), "secret " + i);
    }
    served.scripts.put("reader", busy.say("Read."));
    String run = served.start(served.team("Readers", "reader"));
    served.finish(run);
    String history =
        run + "/sessions/" + client.get(run).at("/members/1/session").asText() + "/history";

    JsonNode newest = client.get(history);
    JsonNode oldest = client.get(history + "?before=" + newest.path("older"));

    assertThat(newest.path("messages")).hasSize(500);
    assertThat(oldest.path("messages")).hasSize(22);
    assertThat(texts(oldest, "/messages/0/role", "/older")).containsExactly("user", "null");
    client.call("GET", history + "?limit=501", "").refused(400, "from 1 to 500");
    client.call("GET", run + "/sessions/other/history", "").refused(404, "no session 'other'");
    JsonNode report = client.get(run + "/diagnostics?member=reader");
    assertThat(report.toString()).contains("reader").doesNotContain("secret 2");
    assertThat(client.get(run + "/diagnostics?text=true").toString()).contains("secret 259");

    served.scripts.remove("reader");
    JsonNode fix = Json.object().put("team", "Readers").set("goal", report.path("goal"));
    JsonNode fixing = client.call("POST", P + "/runs", fix.toString()).is(201);
    assertThat(fixing.path("goal").asText()).contains(ServedRepository.id(run));
    served.finish(P + "/runs/" + fixing.path("id").asText());
  }

  @Test
  void rewindsATurnAfterShowingItsDiffAndThenTheWholeRun() {
    served.scripts.put("writer", Script.empty().write("app.py", "changed\n").say("Edited."));
    String run = served.start(served.team("Writers", "writer"));
    served.finish(run);
    Path file = Path.of(client.get(run).path("workspace").asText(), "app.py");
    JsonNode checkpoint = client.get(run + "/checkpoints").at("/checkpoints/0");
    assertThat(texts(checkpoint, "/member", "/canCode")).containsExactly("writer", "true");

    JsonNode plan = plan("rewind", "{'scope':'code','checkpoint':" + checkpoint.get("id") + "}");
    assertThat(plan.at("/changes/0/diff").asText()).contains("-changed", "+two");
    assertThat(texts(plan, "/member", "/changes/0/conflict")).containsExactly("writer", "false");
    assertThat(file).hasContent("changed");
    JsonNode rewound = apply(plan, false);
    assertThat(rewound.path("outcome").asText()).isEqualTo("applied");
    assertThat(
            texts(
                client.get(run + "/checkpoints"),
                "/checkpoints/1/id",
                "/checkpoints/1/member",
                "/checkpoints/1/saved"))
        .containsExactly(rewound.path("saved").asText(), "writer", "true");
    assertThat(file).hasContent("one\ntwo\nthree");
    apply(plan("redo", "{'run':'" + ServedRepository.id(run) + "'}"), false);
    assertThat(file).hasContent("changed");

    served.scripts.put("writer", Script.empty().write("app.py", "again\n").say("Edited."));
    client.post(run + "/rewind", "{'iteration':9}").refused(409, "9");
    client.post(run + "/rewind", "{'iteration':1,'instruction':'Try again'}").is(202);
    try (EventStreamReader events = client.events(run + "/events")) {
      events.until("run.run_rewound");
      events.until("run.run_ended");
    }
    assertThat(file).hasContent("again");
  }

  @Test
  void appliesNoPlanThatHasGoneStale() throws IOException {
    Path notes = served.folder.resolve("notes.txt");
    String before = client.post(P + "/checkpoints", "").is(201).path("id").asText();
    Files.writeString(notes, "first\n");
    String after = client.post(P + "/checkpoints", "{}").is(201).path("id").asText();
    assertThat(client.get(P + "/checkpoints").findValuesAsText("id"))
        .containsExactly(before, after);
    assertThat(
            client
                .get(P + "/checkpoints/" + before + "/diff/" + after)
                .at("/files/0/diff")
                .asText())
        .contains("+first");
    JsonNode plan = plan("rewind", "{'checkpoint':'" + before + "','file':'notes.txt'}");
    Files.writeString(notes, "second, and longer\n");

    JsonNode stale = apply(plan, false);

    assertThat(stale.path("outcome").asText()).isEqualTo("stale");
    assertThat(notes).exists();
    assertThat(apply(stale.path("plan"), true).path("outcome").asText()).isEqualTo("applied");
    assertThat(notes).doesNotExist();
    try (RandomAccessFile large = new RandomAccessFile(notes.toFile(), "rw")) {
      large.setLength(40_000_000);
    }
    JsonNode partial = apply(plan("rewind", "{'checkpoint':'" + after + "'}"), false);
    assertThat(partial.path("outcome").asText()).isEqualTo("partial");
    assertThat(partial.at("/plan/unrestored").toString()).isEqualTo("[\"notes.txt\"]");
    client.post(P + "/rewind-plans", "{'checkpoint':'lost'}").refused(404, "no checkpoint 'lost'");
    client.post(P + "/checkpoints", "{'session':'lost'}").refused(404, "'lost'");
    client.call("GET", P + "/checkpoints?session=lost", "").refused(404, "'lost'");
    client.call("GET", P + "/checkpoints/" + before + "/diff/lost", "").refused(404, "'lost'");
    client
        .post(P + "/rewind-plans", "{'checkpoint':'" + before + "','file':''}")
        .refused(400, "'file' is empty");
    client.post(P + "/rewinds", "{'plan':'lost'}").refused(404, "no plan 'lost'");
    client
        .post(P + "/rewind-plans", "{'checkpoint':'" + before + "','file':'../teams.json'}")
        .refused(400, "not inside");
  }

  @Test
  void givesThePanelsFindingsAndStatuses() {
    ReviewOptions panel =
        ReviewOptions.builder()
            .reviewer(Reviewer.of("security", served.agent))
            .reviewer(Reviewer.of("style", served.agent))
            .build();
    served.options = options -> options.review(panel);
    served.scripts.put("coder", Script.empty().write("app.py", "log(token)\n").say("Edited."));
    served.scripts.put(
        "security", Script.says("HIGH|app.py:1|The token is logged|Mask it|security"));
    served.scripts.put("style", Script.empty().fail("no quota"));
    String run = served.start(served.team("Reviewed", "coder"));
    served.finish(run);

    JsonNode review = client.get(run + "/reviews").at("/reviews/0");

    assertThat(texts(review, "/by", "/report/verdict", "/report/findings/0/problem"))
        .containsExactly("panel", "changes_requested", "The token is logged");
    assertThat(review.findValuesAsText("status")).containsExactly("ok", "failed");

    // The panel spoke again after the turn to mend. These follow as a run leaves them that reached
    // its third iteration, and was rewound to its second.
    String stream = "run-reviews/" + ServedRepository.id(run);
    Journal.Event first = served.journal.readForwards(stream, 0, 1).join().get(0).event();
    List<Journal.Event> later =
        Stream.of("3", "2")
            .map(iteration -> first.json().replaceFirst("1", iteration))
            .map(json -> new Journal.Event(first.type(), first.version(), first.at(), json))
            .toList();
    served.journal.append(List.of(Journal.Append.to(stream, 2, later))).join();
    assertThat(client.get(run + "/reviews").findValuesAsText("iteration"))
        .containsExactly("1", "1", "3", "2");
  }

  @Test
  void showsAppliesAndTakesBackAChangeAndGoesOnFromIt() {
    Path file = served.folder.resolve("a.txt");
    served.scripts.put(
        "adder", Script.says("Added two.").write("a.txt", "a\n").write("b.txt", "b\n"));
    String run = served.start(served.team("Adders", "adder"));
    served.finish(run);

    JsonNode change = client.get(run + "/change");
    assertThat(texts(change, "/answer", "/iterations", "/files/0/status", "/files/1/path"))
        .containsExactly("Added two.", "1", "added", "b.txt");
    assertThat(change.at("/files/0/diff").asText()).contains("+a").doesNotContain("+b\n");
    assertThat(client.get(run + "/change?path=b.txt").path("files"))
        .containsExactly(change.at("/files/1"));
    client.call("GET", run + "/change?path=c.txt", "").refused(404, "no changed file 'c.txt'");
    client.call("GET", run + "/change?iteration=7", "").refused(400, "7");

    JsonNode plan = client.post(run + "/apply-plans", "{'files':['a.txt']}").is(201);
    assertThat(file).doesNotExist();
    JsonNode applied = client.post(P + "/applies", "{'plan':" + plan.get("id") + "}").is(200);
    assertThat(applied.path("outcome").asText()).isEqualTo("applied");
    assertThat(file).hasContent("a");
    assertThat(file.resolveSibling("b.txt")).doesNotExist();
    apply(plan("rewind", "{'checkpoint':" + applied.get("saved") + "}"), false);
    assertThat(file).doesNotExist();

    served.scripts.put("adder", Script.says("Made it a capital.").write("a.txt", "A\n"));
    client
        .post(run + "/go-on", "{'comments':[{'path':'a.txt','text':'x'}]}")
        .refused(400, "'line' is missing");
    client
        .post(run + "/go-on", "{'comments':[{'path':'a.txt','line':9,'text':'x'}]}")
        .refused(409, "a.txt");
    client
        .post(run + "/go-on", "{'comments':[{'path':'a.txt','line':1,'text':'A capital'}]}")
        .is(202);
    served.muster.running(ServedRepository.id(run)).ifPresent(Run::await);
    assertThat(client.get(run + "/change").at("/files/0/diff").asText()).contains("+A");
    assertThat(texts(client.get(run), "/iteration", "/maxIterations")).containsExactly("2", "6");
    assertThat(client.get(run + "/change?iteration=1").path("files"))
        .isEqualTo(change.path("files"));
    try (EventStreamReader events = client.events(run + "/events")) {
      events.until("run.follow_up_requested");
      assertThat(events.until("session.turn_started").at("/data/prompt").asText())
          .contains("A capital");
    }
  }

  @Test
  void dismissesAndFixesFindings() throws IOException {
    served.git("switch", "--quiet", "--create", "risky");
    Files.writeString(served.folder.resolve("risky.py"), "eval(input())\n");
    served.commit("risky.py");
    served.git("switch", "--quiet", "main");
    served.scripts.put(
        "critic", Script.says("HIGH|risky.py:1|Input is run as code|Parse it|security"));
    served.presets.save(
        Team.builder("Critics")
            .mode(Team.Mode.BROADCAST)
            .worker(Member.of("critic", "").asReviewer())
            .build());
    String run = served.start("Critics", ",'start':'risky','base':'main'");
    served.finish(run);
    JsonNode review = client.get(run + "/reviews").at("/reviews/0");
    assertThat(texts(review, "/base/name", "/report/verdict"))
        .containsExactly("main", "changes_requested");
    String chosen = "{'findings':[" + review.at("/report/findings/0/fingerprint") + "]";

    JsonNode fix = client.post(run + "/fix-goal", chosen + "}").is(200);
    assertThat(fix.path("goal").asText()).contains("risky.py:1", "Parse it");
    assertThat(fix.get("start")).isEqualTo(client.get(run).get("start"));

    client.post(run + "/dismissals", chosen + "}").is(204);
    assertThat(
            texts(
                client.get(run + "/reviews"),
                "/reviews/0/report/verdict",
                "/reviews/0/report/findings/0/dismissed"))
        .containsExactly("approve", "true");
    assertThat(client.get(P + "/runs").at("/runs/0/verdict").asText()).isEqualTo("approve");
    assertThat(
            ServedProject.builder(served.muster, served.folder)
                .dismissedIn(served.dismissed)
                .build()
                .dismissed())
        .extracting(Finding.Known::problem)
        .containsExactly("Input is run as code");
    client.post(run + "/dismissals", chosen + ",'dismissed':false}").is(204);
    assertThat(client.get(run).path("verdict").asText()).isEqualTo("changes_requested");
    client.post(run + "/dismissals", "{'findings':['lost']}").refused(404, "no finding 'lost'");
    client.post(run + "/fix-goal", "{'findings':[]}").refused(400, "empty");
  }

  @Test
  void parsesMarkdown() {
    assertThat(client.post("/markdown", "{'texts':['*a*','']}").is(200))
        .isEqualTo(
            Client.parse(
                """
                {"documents":[[{"tag":"p","children":[{"tag":"em","children":["a"]}]}],[]]}"""));
    client.post("/markdown", "{'texts':[" + "'',".repeat(100) + "'']}").refused(400, "at most 100");
    client.post("/markdown", "{'texts':[1]}").refused(400, "a list of strings");
  }

  @Test
  void servesEveryFileOfThePageWithItsTypeAndNoToken() throws IOException {
    Map<String, String> types =
        Map.of("html", "text/html", "js", "text/javascript", "css", "text/css", "svg", "image/svg");
    Path page = Path.of("src/main/resources/dev/muster/http/page");
    List<Path> files;
    try (Stream<Path> all = Files.walk(page)) {
      files = all.filter(Files::isRegularFile).toList();
    }
    assertThat(files).contains(page.resolve("index.html"));
    try (RawConnection wire = new RawConnection(served.server.port())) {
      for (Path file : files) {
        String path = page.toUri().relativize(file.toUri()).getPath().replace("index.html", "");
        assertThat(wire.send("HEAD /" + path + " HTTP/1.1", "Host: localhost").head())
            .as(path)
            .startsWith("HTTP/1.1 200")
            .contains("Content-Type: " + types.get(file.toString().replaceFirst(".*\\.", "")))
            .contains("Content-Length: " + Files.size(file) + "\n", "Cache-Control: no-store")
            .contains("X-Content-Type-Options: nosniff", "Content-Security-Policy: default-src");
      }
    }
  }

  private static JsonNode asked(String title) {
    try (EventStreamReader events = client.events(P + "/events")) {
      return events
          .until("permissions", now -> now.at("/permissions/0/call/title").asText().equals(title))
          .at("/permissions/0");
    }
  }

  private static JsonNode plan(String kind, String request) {
    return client.post(P + "/" + kind + "-plans", request).is(201);
  }

  private static JsonNode apply(JsonNode plan, boolean force) {
    return client
        .post(P + "/rewinds", "{'plan':" + plan.get("id") + ",'force':" + force + "}")
        .is(200);
  }

  private static List<String> texts(JsonNode json, String... pointers) {
    return Stream.of(pointers).map(pointer -> json.requiredAt(pointer).asText()).toList();
  }
}
