package dev.muster.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.muster.core.MusterException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A PostgreSQL URL, split into what may be shown and its passwords. The driver, which quotes URLs
 * in its messages and logs, gets the two apart.
 */
final class PostgresUrl implements JournalUrl {
  private static final String HOST = "(?:[\\w.-]+|\\[[\\p{XDigit}:.]+])(?::\\d{1,5})?";
  private static final Pattern URL =
      Pattern.compile(
          "(?:jdbc:)?postgres(?:ql)?://(?:(?<user>[^:/?]*?)(?::(?<password>.*?))?@)??"
              + ("(?<hosts>" + HOST + "(?:," + HOST + ")*)")
              + "(?:/(?<database>[^/?@&;=]*))?(?:\\?(?<query>.*))?");
  private static final Pattern KEY = Pattern.compile("[A-Za-z]\\w*");
  private static final Pattern SECRET = Pattern.compile("(?i)password|passwd|pwd");

  /** A password that a wrong separator has left inside another part. */
  private static final Pattern STRAY_SECRET = Pattern.compile("(?i)(?:" + SECRET + ")(?:=|%3D)");

  /** Others may hold a password such as "postgres" by chance. */
  private static final Pattern SECRET_VARIABLE = Pattern.compile("(?i)pass|secret|_pwd?$");

  private final Driver driver = loadDriver();
  private final String address;
  private final Map<String, String> shown = new LinkedHashMap<>();
  private final Properties hidden = new Properties();
  private final Set<String> revealing = new TreeSet<>();

  private PostgresUrl(String address) {
    this.address = address;
  }

  /** Empty if it is malformed. With no password here or in the environment, the driver's file. */
  static Optional<PostgresUrl> parse(String text, Map<String, String> environment) {
    Matcher parts = URL.matcher(text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    PostgresUrl url =
        new PostgresUrl(
            "jdbc:postgresql://" + parts.group("hosts") + "/" + part(parts, "database"));
    try {
      url.put("user", environment.getOrDefault("PGUSER", ""));
      url.put("password", environment.getOrDefault("PGPASSWORD", ""));
      for (String name : new String[] {"user", "password"}) {
        // Only in a query does a plus stand for a space.
        url.put(name, URLDecoder.decode(part(parts, name).replace("+", "%2B"), UTF_8));
      }
      boolean afterSecret = false;
      for (String setting : part(parts, "query").split("&", -1)) {
        String[] pair = setting.split("=", 2);
        if (pair.length == 2) {
          String key = URLDecoder.decode(pair[0], UTF_8);
          if (SECRET.matcher(key).find()) {
            afterSecret = true;
          } else if ((afterSecret || pair[1].contains("@")) && !url.isDriversSetting(key)) {
            // It is likely the rest of a password that holds & or ?.
            return Optional.empty();
          }
          url.put(key, URLDecoder.decode(pair[1], UTF_8));
        } else if (setting.equals("ssl")) {
          url.put("ssl", "true");
        } else if (!setting.isEmpty()) {
          return Optional.empty();
        }
      }
    } catch (IllegalArgumentException malformed) {
      return Optional.empty();
    }
    boolean inText = parts.group("password") != null || STRAY_SECRET.matcher(text).find();
    environment.forEach(
        (name, value) -> {
          if ((inText && value.contains(text))
              || (SECRET_VARIABLE.matcher(name).find() && url.hidden.containsValue(value))) {
            url.revealing.add(name);
          }
        });
    return Optional.of(url).filter(whole -> !STRAY_SECRET.matcher(whole.toString()).find());
  }

  /** By name, so that a host on SQLite can leave it out. */
  private static Driver loadDriver() {
    try {
      return Class.forName("org.postgresql.Driver")
          .asSubclass(Driver.class)
          .getConstructor()
          .newInstance();
    } catch (ReflectiveOperationException e) {
      throw new MusterException(
          "a journal in PostgreSQL needs that driver; add org.postgresql:postgresql", e);
    }
  }

  private static String part(Matcher parts, String name) {
    return Optional.ofNullable(parts.group(name)).orElse("");
  }

  private boolean isDriversSetting(String key) {
    try {
      return driver.acceptsURL(address)
          && Stream.of(driver.getPropertyInfo(address, new Properties()))
              .anyMatch(setting -> setting.name.equals(key));
    } catch (SQLException badAddress) {
      return false;
    }
  }

  private void put(String key, String value) {
    if (!KEY.matcher(key).matches()) {
      throw new IllegalArgumentException();
    }
    if (value.isEmpty()) {
      return;
    }
    if (SECRET.matcher(key).find()) {
      hidden.setProperty(key.equalsIgnoreCase("password") ? "password" : key, value);
    } else {
      shown.put(key, value);
    }
  }

  /** What the driver gets beside the URL, whose own settings come first. */
  Properties properties() {
    Properties all = new Properties();
    all.setProperty("ApplicationName", "muster");
    all.setProperty("connectTimeout", "5");
    all.setProperty("loginTimeout", "8");
    all.setProperty("socketTimeout", "30");
    all.putAll(hidden);
    return all;
  }

  @Override
  public Optional<Path> file() {
    return Optional.empty();
  }

  @Override
  public Set<String> revealingVariables() {
    return Set.copyOf(revealing);
  }

  @Override
  public JdbcJournal open(Executor executor, Consumer<Optional<String>> outages) {
    // The journal names its schema in each transaction, and PgBouncer refuses one at the login.
    Map<String, String> forDriver = new LinkedHashMap<>(shown);
    forDriver.remove("currentSchema");
    // The journal keeps its one connection, so a pool would add only threads, and a wait before
    // each failure to connect is reported.
    JdbcJournal.Builder builder =
        new JdbcJournal.Builder(() -> driver.connect(url(forDriver), properties()))
            .onOutage(executor, outages);
    Optional.ofNullable(shown.get("currentSchema")).ifPresent(builder::schema);
    return builder.build();
  }

  @Override
  public String toString() {
    return url(shown);
  }

  private String url(Map<String, String> settings) {
    return settings.isEmpty()
        ? address
        : settings.entrySet().stream()
            .map(setting -> setting.getKey() + "=" + URLEncoder.encode(setting.getValue(), UTF_8))
            .collect(joining("&", address + "?", ""));
  }
}
