package dev.muster.http;

import dev.muster.core.json.internal.Json;
import dev.muster.orchestration.Instruction;
import dev.muster.orchestration.Run;
import dev.muster.orchestration.RunLog;
import dev.muster.orchestration.RunOptions;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.run.domain.RunState;
import dev.muster.orchestration.team.domain.Team;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Listing, starting and steering runs. */
final class RunRoutes {
  static final String RUN = ProjectRoutes.PROJECT + "/runs/{run}";
  static final int DEFAULT_PAGE = 100;

  private static final String RUNS = ProjectRoutes.PROJECT + "/runs";
  private static final int LARGEST_PAGE = 500;

  private RunRoutes() {}

  static List<ApiRoute> all() {
    return List.of(
        ApiRoute.get(RUNS, RunRoutes::list, "offset", "limit"),
        ApiRoute.post(
            RUNS,
            RunRoutes::start,
            "team",
            "goal",
            "maxIterations",
            "worktrees",
            "start",
            "withUncommitted",
            "base"),
        ApiRoute.get(RUN, call -> Reply.ok(RunJson.of(call.project(), call.run()))),
        ApiRoute.post(RUN + "/messages", RunRoutes::send, "text", "member"),
        ApiRoute.post(RUN + "/pause", RunRoutes::pause),
        ApiRoute.post(RUN + "/resume", RunRoutes::resume),
        ApiRoute.post(
            RUN + "/go-on",
            RunRoutes::goOn,
            "text",
            "comments",
            "resolveConflicts",
            "allowTestChanges"),
        ApiRoute.post(RUN + "/cancel", RunRoutes::cancel),
        ApiRoute.post(RUN + "/rewind", RunRoutes::rewind, "iteration", "instruction"),
        ApiRoute.post(RUN + "/members/{member}/stop", RunRoutes::stop));
  }

  private static Reply list(ApiRequest call) {
    long offset = call.number("offset", 0, Integer.MAX_VALUE, 0);
    long limit = call.number("limit", 1, LARGEST_PAGE, DEFAULT_PAGE);
    return Reply.ok(call.project().runs().page((int) offset, (int) limit));
  }

  private static Reply start(ApiRequest call) {
    String name = call.body().requiredText("team");
    String goal = call.body().requiredText("goal");
    Optional<Integer> limit = call.body().positive("maxIterations");
    Optional<Team.Worktrees> strategy = call.body().text("worktrees").map(Team.Worktrees::parse);
    Optional<String> start = call.body().text("start");
    boolean uncommitted = call.body().flag("withUncommitted").orElse(false);
    Optional<String> base = call.body().text("base");
    Team team = call.project().served().presets().find(name);
    Run run =
        call.project()
            .launcher()
            .start(
                team,
                options -> {
                  limit.ifPresent(options::maxIterations);
                  strategy.ifPresent(options::worktrees);
                  start.ifPresent(options::start);
                  base.ifPresent(options::base);
                  if (uncommitted) {
                    options.withUncommitted();
                  }
                  return call.muster().start(team, goal, options.build());
                });
    return Reply.created(RunJson.of(call.project(), call.run(run.id())));
  }

  private static Reply send(ApiRequest call) {
    String text = call.body().requiredText("text");
    Optional<String> member = call.body().text("member");
    Run run = driven(call);
    (member.isPresent() ? run.send(member.get(), text) : run.send(text)).join();
    return Reply.done();
  }

  private static Reply pause(ApiRequest call) {
    driven(call).pause();
    return Reply.accepted();
  }

  private static Reply resume(ApiRequest call) {
    Optional<Run> here = live(call);
    if (here.isPresent()) {
      here.get().resume();
      return Reply.accepted();
    }
    RunLog log = call.run();
    RunState state = log.state().join();
    if (state.isOver()) {
      throw ended(call);
    }
    if (isBlocked(state)) {
      throw Problem.conflict("run " + call.segment("run") + " is blocked; answer it");
    }
    resumeHere(call, log, false, options -> call.muster().resume(call.segment("run"), options));
    return Reply.accepted();
  }

  private static Reply goOn(ApiRequest call) {
    String run = call.segment("run");
    Optional<Instruction> instruction = instruction(call.body());
    boolean allows = call.body().flag("allowTestChanges").orElse(false);
    if (instruction.isEmpty() && !allows) {
      throw Problem.bad(
          "give 'text' or 'comments', or set 'resolveConflicts' or 'allowTestChanges'");
    }
    RunLog log = call.run();
    RunState state = log.state().join();
    if (state.result().isEmpty()) {
      throw Problem.conflict("run " + run + " has not ended; send it a message");
    }
    if (instruction.isEmpty() && !isBlocked(state)) {
      throw Problem.conflict("run " + run + " is not blocked, so it has no edits to allow");
    }
    resumeHere(
        call,
        log,
        allows,
        options ->
            instruction.isPresent()
                ? call.muster().goOn(run, instruction.get(), options)
                : call.muster().resume(run, options));
    return Reply.accepted();
  }

  private static Optional<Instruction> instruction(RequestBody body) {
    String text = body.text("text").orElse("");
    List<RequestBody> comments = body.objects("comments", "path", "line", "removed", "text");
    boolean merges = body.flag("resolveConflicts").orElse(false);
    if (text.isBlank() && comments.isEmpty() && !merges) {
      return Optional.empty();
    }
    Instruction.Builder instruction = Instruction.builder().text(text);
    for (RequestBody comment : comments) {
      instruction.comment(
          new Instruction.LineComment(
              comment.requiredText("path"),
              comment.positive("line").orElseThrow(RequestBody.missing("line")),
              comment.flag("removed").orElse(false),
              comment.requiredText("text")));
    }
    return Optional.of((merges ? instruction.mergeUsersWork() : instruction).build());
  }

  private static boolean isBlocked(RunState state) {
    return state.result().flatMap(RunResult::question).isPresent();
  }

  private static Reply cancel(ApiRequest call) {
    Optional<Run> here = live(call);
    if (here.isPresent()) {
      here.get().cancel();
    } else if (call.run().state().join().result().isPresent()) {
      throw ended(call);
    } else {
      call.muster().cancel(call.segment("run"));
    }
    return Reply.accepted();
  }

  private static Reply rewind(ApiRequest call) {
    int iteration = call.body().positive("iteration").orElseThrow(RequestBody.missing("iteration"));
    String instruction = call.body().text("instruction").orElse("");
    Optional<Run> here = live(call);
    if (here.isPresent()) {
      here.get().rewind(iteration, instruction).join();
    } else {
      resumeHere(
          call,
          call.run(),
          false,
          options -> call.muster().rewind(call.segment("run"), iteration, instruction, options));
    }
    return Reply.accepted();
  }

  private static Reply stop(ApiRequest call) {
    String member = member(call.run(), call.segment("member"));
    return Reply.ok(Json.object().put("stopped", driven(call).stop(member).join()));
  }

  /** A member's name as the roster has it. */
  static String member(RunLog run, String name) {
    return run.started()
        .spec()
        .team()
        .member(name)
        .orElseThrow(() -> Problem.unknown("member", name))
        .name();
  }

  /** What the host allows beforehand is for new runs. For an ended one, only the client speaks. */
  private static void resumeHere(
      ApiRequest call, RunLog log, boolean allowsTestChanges, Function<RunOptions, Run> how) {
    call.project()
        .launcher()
        .resume(
            log.started().spec().team(),
            options -> how.apply(options.allowTestChanges(allowsTestChanges).build()));
  }

  private static Optional<Run> live(ApiRequest call) {
    return call.muster().running(call.segment("run")).filter(run -> run.state().result().isEmpty());
  }

  private static Run driven(ApiRequest call) {
    return live(call)
        .orElseThrow(
            () ->
                call.run().state().join().result().isPresent()
                    ? ended(call)
                    : Problem.conflict(
                        "run "
                            + call.segment("run")
                            + " is not driven by this server; if its host is gone, resume it"));
  }

  private static Problem ended(ApiRequest call) {
    return Problem.conflict("run " + call.segment("run") + " has ended");
  }
}
