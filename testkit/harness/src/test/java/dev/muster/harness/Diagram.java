package dev.muster.harness;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The edges that a machine was seen to take, as a Mermaid state diagram. */
final class Diagram {
  private final String start;
  private final Map<String, Set<String>> inputsByEdge = new TreeMap<>();
  private final Map<String, Diagram> insides = new TreeMap<>();
  private final Set<String> states = new TreeSet<>();
  private final Set<Class<?>> inputKinds = new HashSet<>();

  Diagram(String start) {
    this.start = start;
  }

  /** The records that implement a sealed interface, at any depth. */
  static List<Class<?>> kinds(Class<?> sealed) {
    return sealed.isSealed()
        ? Stream.of(sealed.getPermittedSubclasses()).flatMap(kind -> kinds(kind).stream()).toList()
        : List.of(sealed);
  }

  /** The diagram to be drawn inside one of this one's states. */
  Diagram inside(String state, String first) {
    return insides.computeIfAbsent(state, any -> new Diagram(first));
  }

  /** An edge whose only input is empty has no label. */
  void edge(String from, String to, String input) {
    Set<String> inputs = inputsByEdge.computeIfAbsent(from + " --> " + to, edge -> new TreeSet<>());
    if (!input.isEmpty()) {
      inputs.add(input);
    }
    states.add(from);
    states.add(to);
  }

  /** An input of this kind changed the state, or gave an event or an effect. */
  void tookEffect(Object input) {
    inputKinds.add(input.getClass());
  }

  Set<String> states() {
    return states;
  }

  Set<Class<?>> inputKinds() {
    return inputKinds;
  }

  String mermaid() {
    return "stateDiagram-v2\n" + body();
  }

  private String body() {
    StringBuilder text = new StringBuilder("[*] --> " + start + "\n");
    insides.forEach(
        (state, inner) -> text.append("state " + state + " {\n" + inner.body() + "}\n"));
    inputsByEdge.forEach(
        (edge, inputs) ->
            text.append(edge + (inputs.isEmpty() ? "" : ": " + String.join(", ", inputs)) + "\n"));
    return text.toString().indent(2);
  }
}
