package dev.muster.acp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** The steps of a {@link ScriptedAcpAgent}. Its JSON is written with single quotes. */
final class AcpScript {
  static final String ALL_OPTIONS =
      "[{'optionId':'a','kind':'allow_always'},{'optionId':'b','kind':'reject_always'},"
          + "{'optionId':'c','kind':'reject_once'},{'optionId':'d','kind':'allow_once'}]";

  private final List<String> steps = new ArrayList<>();

  static AcpScript blank() {
    return new AcpScript();
  }

  static AcpScript initialized(String capabilities) {
    return blank()
        .awaits("initialize")
        .answers("{'protocolVersion':1,'agentCapabilities':" + capabilities + "}");
  }

  /** Answers {@code initialize} with this name, and these further fields. */
  static AcpScript calling(String name, String fields) {
    return blank()
        .awaits("initialize")
        .answers("{'agentInfo':{'name':'" + name + "'}" + fields + "}");
  }

  /** Opens the session {@code s}. */
  static AcpScript opened() {
    return initialized("{}").creates();
  }

  /** Opens the session {@code s} and takes a prompt. */
  static AcpScript inTurn() {
    return opened().prompted();
  }

  AcpScript step(String verb, Object argument) {
    steps.add(verb + " " + argument);
    return this;
  }

  AcpScript awaits(String text) {
    return step("await", quoted(text));
  }

  AcpScript sends(String line) {
    return step("send", quoted(line));
  }

  AcpScript raw(String text) {
    return step("raw", HexFormat.of().formatHex(quoted(text).getBytes(UTF_8)));
  }

  AcpScript answers(String result) {
    return sends("{'jsonrpc':'2.0','id':$id,'result':" + result + "}");
  }

  AcpScript fails(int code, String message) {
    return sends(
        "{'jsonrpc':'2.0','id':$id,'error':{'code':" + code + ",'message':'" + message + "'}}");
  }

  AcpScript creates() {
    return awaits("session/new").answers("{'sessionId':'s'}");
  }

  AcpScript prompted() {
    return awaits("session/prompt");
  }

  AcpScript updates(String kind, String fields) {
    return sends(update("s", kind, fields));
  }

  AcpScript says(String text) {
    return sends(chunk("s", text));
  }

  AcpScript asks(String id, String toolCall, String options) {
    return sends(
        ("{'jsonrpc':'2.0','id':" + id + ",'method':'session/request_permission',")
            + ("'params':{'sessionId':'s','toolCall':"
                + toolCall
                + ",'options':"
                + options
                + "}}"));
  }

  AcpScript stops(String reason) {
    return answers("{'stopReason':'" + reason + "'}");
  }

  AcpScript finishes() {
    return stops("end_turn");
  }

  /** The steps after this one repeat until the input closes. */
  AcpScript forever() {
    return step("forever", "");
  }

  AcpScript hangs() {
    return step("hang", "");
  }

  static String chunk(String session, String text) {
    return update(
        session, "agent_message_chunk", "'content':{'type':'text','text':'" + text + "'}");
  }

  static String update(String session, String kind, String fields) {
    return ("{'jsonrpc':'2.0','method':'session/update','params':{'sessionId':'" + session + "',")
        + ("'update':{'sessionUpdate':'" + kind + "'," + fields + "}}}");
  }

  static String quoted(String json) {
    return json.replace('\'', '"');
  }

  /** A command whose processes play the scripts in turn, and the last one from then on. */
  static List<String> command(Path folder, AcpScript... scripts) {
    List<String> command = java(ScriptedAcpAgent.class, testClasses());
    try {
      for (AcpScript script : scripts) {
        Path file = Files.createTempFile(folder, "script", ".txt");
        command.add(Files.write(file, script.steps, UTF_8).toString());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return command;
  }

  static List<String> java(Class<?> main, String classPath) {
    return new ArrayList<>(
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "-cp",
            new java.io.File(classPath).getAbsolutePath(),
            main.getName()));
  }

  private static String testClasses() {
    URL location = ScriptedAcpAgent.class.getProtectionDomain().getCodeSource().getLocation();
    return Path.of(URI.create(location.toString())).toString();
  }
}
