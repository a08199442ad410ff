package dev.muster.http;

import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** Takes every request through the guards, and then to its route or file. */
final class Front extends Handler.Abstract.NonBlocking {
  private final Guards guards;
  private final Router router;
  private final Transport transport;

  Front(Guards guards, Router router, Transport transport) {
    this.guards = guards;
    this.router = router;
    this.transport = transport;
  }

  @Override
  public boolean handle(Request request, Response response, Callback callback) {
    Exchange exchange = new Exchange(request, response, callback, transport);
    // The idle time is for a client that neither sends nor takes, and not for our own long work.
    request.addIdleTimeoutListener(timeout -> false);
    try {
      guards.checkSite(request.getHeaders());
      String path = request.getHttpURI().getPath();
      if (path.equals("/api") || path.startsWith("/api/")) {
        guards.checkToken(request.getHeaders());
        Router.Match match = router.match(request.getMethod(), path);
        exchange.answer(
            BodyReader.read(request)
                .thenCompose(body -> act(match.route(), () -> Call.of(match, request, body))));
      } else {
        exchange.answer(
            CompletableFuture.supplyAsync(
                () -> PageFiles.get(request.getMethod(), path), transport.executor()));
      }
    } catch (RuntimeException e) {
      exchange.fail(Problem.of(e));
    }
    return true;
  }

  private CompletableFuture<Reply> act(Route route, Supplier<Call> call) {
    Supplier<Reply> action = () -> route.action().apply(call.get());
    return route.blocks()
        ? transport.workers().submit(action)
        : CompletableFuture.supplyAsync(action, transport.executor());
  }
}
