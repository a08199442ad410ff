package dev.muster.http;

import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** Takes every request through the guard, and then to its route or file. */
final class RequestHandler extends Handler.Abstract.NonBlocking {
  private final AccessGuard guard;
  private final Router router;
  private final Transport transport;

  RequestHandler(AccessGuard guard, Router router, Transport transport) {
    this.guard = guard;
    this.router = router;
    this.transport = transport;
  }

  @Override
  public boolean handle(Request request, Response response, Callback callback) {
    ResponseWriter exchange = new ResponseWriter(request, response, callback, transport);
    // The idle time is for a client that neither sends nor takes, and not for our own long work.
    request.addIdleTimeoutListener(timeout -> false);
    try {
      guard.checkHostAndOrigin(request.getHeaders());
      String path = request.getHttpURI().getPath();
      if (path.equals("/api") || path.startsWith("/api/")) {
        guard.checkToken(request.getHeaders());
        Router.Match match = router.match(request.getMethod(), path);
        exchange.answer(
            BodyReader.read(request)
                .thenCompose(
                    body -> act(match.route(), () -> ApiRequest.of(match, request, body))));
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

  private CompletableFuture<Reply> act(ApiRoute route, Supplier<ApiRequest> call) {
    Supplier<Reply> action = () -> route.action().apply(call.get());
    return route.blocks()
        ? transport.workers().submit(action)
        : CompletableFuture.supplyAsync(action, transport.executor());
  }
}
