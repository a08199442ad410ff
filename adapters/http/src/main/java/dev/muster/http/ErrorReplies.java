package dev.muster.http;

import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.util.Callback;

/** Gives a problem document for what Jetty refuses by itself, such as a header that is too long. */
final class ErrorReplies implements Request.Handler {
  @Override
  public boolean handle(Request request, Response response, Callback callback) {
    int status = response.getStatus();
    Object cause = request.getAttribute(ErrorHandler.ERROR_MESSAGE);
    String detail =
        status == 500 || cause == null
            ? HttpStatus.getMessage(status)
            : "the request cannot be read: " + cause;
    ResponseWriter.refuse(response, new Problem(status, detail), callback);
    return true;
  }
}
