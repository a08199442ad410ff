package dev.muster.http;

import dev.muster.core.MusterException;
import java.net.URI;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Serves projects over HTTP on loopback: the API under {@code /api/v1}, and the live page. Whoever
 * has its token can start agents, so treat that as a password. Thread-safe.
 *
 * <pre>{@code
 * ServedProject project = ServedProject.builder(muster, folder).build();
 * try (MusterServer server = MusterServer.builder().project(project).start()) {
 *   browse(server.page());
 * }
 * }</pre>
 */
public final class MusterServer implements AutoCloseable {
  private final String token;
  private final Transport transport;
  private final List<OpenProject> projects = new CopyOnWriteArrayList<>();

  private MusterServer(Builder builder) {
    token = builder.token.orElseGet(MusterServer::randomToken);
    transport = new Transport(builder.port, builder.maxStreams);
    try {
      for (ServedProject project : builder.projects.values()) {
        projects.add(new OpenProject(project, transport));
      }
      Router router = Router.of(projects, transport.executor());
      transport.start(
          new RequestHandler(new AccessGuard(token), router, transport), new ErrorReplies());
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  public static Builder builder() {
    return new Builder();
  }

  /** The live page's address. The token is in its fragment, which a browser sends to nobody. */
  public URI page() {
    return URI.create("http://" + Transport.ADDRESS + ":" + port() + "/#token=" + token);
  }

  public int port() {
    return transport.port();
  }

  /** What every request to the API must carry, as {@code Authorization: Bearer <token>}. */
  public String token() {
    return token;
  }

  /**
   * Drops every connection, stops watching the worktrees and joins our threads. Runs go on, since
   * they are their {@code Muster}'s. Blocks. Safe to repeat.
   */
  @Override
  public synchronized void close() {
    try {
      transport.close();
    } finally {
      projects.forEach(OpenProject::close);
    }
  }

  private static String randomToken() {
    byte[] bytes = new byte[32];
    new SecureRandom().nextBytes(bytes);
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }

  /** Builds and starts a server. Not thread-safe. */
  public static final class Builder {
    private final Map<String, ServedProject> projects = new LinkedHashMap<>();
    private Optional<String> token = Optional.empty();
    private int port;
    private int maxStreams = 512;

    private Builder() {}

    /**
     * Adds a project. At least one is required.
     *
     * @throws IllegalArgumentException if another has its id
     */
    public Builder project(ServedProject project) {
      if (projects.putIfAbsent(project.id(), project) != null) {
        throw new IllegalArgumentException(
            "two projects have the id '" + project.id() + "'; give one another with id(...)");
      }
      return this;
    }

    /** The port on 127.0.0.1. By default 0, which takes any that is free. */
    public Builder port(int port) {
      if (port < 0 || port > 65_535) {
        throw new IllegalArgumentException(
            "the port is " + port + "; it must be from 1 to 65535, or 0 for any that is free");
      }
      this.port = port;
      return this;
    }

    /** 16 to 256 letters, digits and {@code -._~}. By default 256 random bits. */
    public Builder token(String token) {
      if (!token.matches("[A-Za-z0-9._~-]{16,256}")) {
        throw new IllegalArgumentException("a token must be 16 to 256 letters, digits and -._~");
      }
      this.token = Optional.of(token);
      return this;
    }

    /** How many event streams may be open at once, from 1 to 100,000; by default 512. */
    public Builder maxStreams(int streams) {
      if (streams < 1 || streams > 100_000) {
        throw new IllegalArgumentException(
            "maxStreams is " + streams + "; it must be from 1 to 100000");
      }
      maxStreams = streams;
      return this;
    }

    /**
     * Blocks until the server answers.
     *
     * @throws MusterException if the port cannot be had, or a project is no git repository
     * @throws IllegalStateException if no project was given
     */
    public MusterServer start() {
      if (projects.isEmpty()) {
        throw new IllegalStateException("a server needs a project; call project(...) first");
      }
      return new MusterServer(this);
    }
  }
}
