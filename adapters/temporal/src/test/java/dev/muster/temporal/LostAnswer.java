package dev.muster.temporal;

import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptor;
import io.grpc.ForwardingClientCall.SimpleForwardingClientCall;
import io.grpc.ForwardingClientCallListener.SimpleForwardingClientCallListener;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.temporal.serviceclient.RpcRetryOptions;
import io.temporal.serviceclient.WorkflowServiceStubsOptions;
import java.util.concurrent.atomic.AtomicBoolean;

/** Lets the server carry out the first call of one kind, and tells the client that it is down. */
final class LostAnswer implements ClientInterceptor {
  private final String name;
  private final AtomicBoolean happened = new AtomicBoolean();

  LostAnswer(String name) {
    this.name = name;
  }

  /** Also stops the client's own retries, as a longer outage would. */
  void install(WorkflowServiceStubsOptions.Builder options) {
    options
        .addGrpcClientInterceptor(this)
        .setRpcRetryOptions(
            RpcRetryOptions.newBuilder().setMaximumAttempts(1).validateBuildWithDefaults());
  }

  boolean happened() {
    return happened.get();
  }

  @Override
  public <Q, A> ClientCall<Q, A> interceptCall(
      MethodDescriptor<Q, A> method, CallOptions options, Channel next) {
    ClientCall<Q, A> call = next.newCall(method, options);
    if (!name.equals(method.getBareMethodName()) || happened.getAndSet(true)) {
      return call;
    }
    return new SimpleForwardingClientCall<>(call) {
      @Override
      public void start(Listener<A> listener, Metadata headers) {
        super.start(
            new SimpleForwardingClientCallListener<>(listener) {
              @Override
              public void onClose(Status status, Metadata trailers) {
                super.onClose(Status.UNAVAILABLE, trailers);
              }
            },
            headers);
      }
    };
  }
}
