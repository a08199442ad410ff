package dev.muster.examples.architecture;

import static java.util.Comparator.comparingInt;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.lang.ArchCondition;
import com.tngtech.archunit.lang.ConditionEvents;
import com.tngtech.archunit.lang.SimpleConditionEvent;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The order of each main module's packages. A package may use its own concept and earlier ones. The
 * module's root package holds its facade, which may know and be known by all that implements it.
 */
final class ConceptOrder {
  /** A package belongs to the longest name here that it starts with. {@code +} joins equals. */
  private static final Map<String, String> ORDER =
      Map.of(
          "core",
          "internal text machine time turn permission json journal files engine process agent git"
              + " guard checkout session transcript",
          "checkpoint",
          "snapshot text git apply capture timeline rewind internal",
          "convergence",
          "change collision change.spi+git nudge radar",
          "review",
          "change finding report panel",
          "orchestration",
          "team preset workspace.domain gate.domain reply prompt reflect+run.domain checkfile"
              + " workspace gate apply run chat fleet");

  /** Earlier concepts use these, and the manual shows them where they are. */
  private static final Set<String> FIXED_BY_THE_MANUAL =
      Set.of("dev.muster.core.agent.domain.ProcessId");

  private ConceptOrder() {}

  static ArchCondition<JavaClass> useALaterConcept() {
    return new ArchCondition<>("use a later concept of their module") {
      @Override
      public void check(JavaClass type, ConditionEvents events) {
        for (Dependency use : type.getDirectDependenciesFromSelf()) {
          if (isLater(use.getTargetClass().getBaseComponentType(), type)) {
            events.add(SimpleConditionEvent.satisfied(use, use.getDescription()));
          }
        }
      }
    };
  }

  private static boolean isLater(JavaClass used, JavaClass user) {
    String module = user.getPackageName().split("\\.", -1)[2];
    String inner = "dev.muster." + module + ".";
    return user.getPackageName().startsWith(inner)
        && used.getPackageName().startsWith(inner)
        && !FIXED_BY_THE_MANUAL.contains(used.getName())
        && rank(module, used.getPackageName().substring(inner.length()))
            > rank(module, user.getPackageName().substring(inner.length()));
  }

  private static int rank(String module, String inModule) {
    List<String> order = List.of(ORDER.get(module).split(" "));
    return IntStream.range(0, order.size())
        .boxed()
        .flatMap(
            at -> List.of(order.get(at).split("\\+")).stream().map(name -> Map.entry(name, at)))
        .filter(concept -> (inModule + ".").startsWith(concept.getKey() + "."))
        .max(comparingInt(concept -> concept.getKey().length()))
        .orElseThrow(() -> new AssertionError("give " + inModule + " its place in " + module))
        .getValue();
  }
}
