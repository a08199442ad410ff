package dev.muster.examples.architecture;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.base.HasDescription;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaField;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.properties.HasSourceCodeLocation;
import com.tngtech.archunit.lang.ArchCondition;
import com.tngtech.archunit.lang.ArchRule;
import com.tngtech.archunit.lang.conditions.ArchConditions;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The design's rules, as checks on bytecode. */
enum Rules {
  MACHINES_USE_ONLY_PURE_TYPES,
  MACHINES_READ_NO_CLOCK_OR_DICE,
  NO_STATIC_STATE,
  NO_GLOBAL_SIDE_EFFECTS,
  NO_DEFAULT_CHARSET_OR_LOCALE,
  THREADS_FILES_AND_PROCESSES_STAY_INTERNAL,
  THE_ENGINE_NEVER_SLEEPS_OR_READS_THE_CLOCK,
  THE_API_HIDES_JACKSON_AND_PLUMBING,
  WHAT_WILL_GROW_IS_NO_RECORD,
  OPTIONS_COME_THROUGH_BUILDERS,
  MODULES_USE_ONLY_WHAT_THEY_MAY,
  CONCEPTS_GO_ONE_WAY,
  THERE_IS_ONE_JSON_MAPPER,
  HOSTS_USE_ONLY_THE_API;

  private static final List<String> FIVE =
      List.of("core", "checkpoint", "convergence", "review", "orchestration");

  private static final Map<String, List<String>> MAY_USE =
      Map.ofEntries(
          Map.entry("core", List.of()),
          Map.entry("checkpoint", List.of("core")),
          Map.entry("convergence", List.of("core")),
          Map.entry("review", List.of("core")),
          Map.entry("orchestration", FIVE),
          Map.entry("acp", List.of("core")),
          Map.entry("jdbc", List.of("core")),
          Map.entry("langchain4j", List.of("core")),
          Map.entry("http", FIVE),
          Map.entry("temporal", FIVE),
          Map.entry("opentelemetry", FIVE),
          Map.entry("fakes", List.of("core")),
          Map.entry("harness", Stream.concat(FIVE.stream(), Stream.of("fakes")).toList()));

  private static final DescribedPredicate<JavaClass> MAIN =
      describe("in the five main modules", type -> FIVE.contains(module(type)));
  private static final DescribedPredicate<JavaClass> LIBRARY =
      describe("in the library", type -> MAY_USE.containsKey(module(type)));
  private static final DescribedPredicate<JavaClass> PURE =
      resideInAnyPackage(
          "dev.muster..domain",
          "dev.muster.*.text.internal",
          "dev.muster.core.machine.internal",
          "dev.muster.core.json.internal");
  private static final DescribedPredicate<JavaClass> API =
      describe("API", type -> isVisible(type) && !type.getPackageName().contains(".internal"));

  private static final String JSON = "dev.muster.core.json.internal.Json";
  private static final String CLOCK_OR_DICE =
      "java\\.time\\.\\w+\\.now\\(.*|java\\.time\\.Clock\\..*|java\\.lang\\.System\\.(currentTimeMillis|nanoTime)\\(.*|.*\\.(random|randomUUID|shuffle)\\(.*";
  private static final String IMMUTABLE =
      "[a-z]+|java\\.lang\\.String|java\\.time\\.\\w+|java\\.math\\.\\w+|java\\.util\\.(List|Set|Map|regex\\.Pattern)|java\\.nio\\.file\\.Path|org\\.slf4j\\.Logger|com\\.fasterxml\\.jackson\\.databind\\.Object(Reader|Writer)";

  ArchRule rule() {
    return switch (this) {
      case MACHINES_USE_ONLY_PURE_TYPES ->
          classes()
              .that(PURE)
              // These look into our own jar, for the built-in prompts and records' components.
              .and()
              .haveNameNotMatching(".*(PromptFiles|RecordFormat)")
              .should()
              .onlyDependOnClassesThat(
                  PURE.or(describe("are pure parts of the JDK", Rules::isPureJdk)));
      case MACHINES_READ_NO_CLOCK_OR_DICE ->
          noClasses()
              .that(PURE)
              .should()
              .accessTargetWhere(target(CLOCK_OR_DICE + "|.*\\.parallel(Stream)?\\(.*"));
      case NO_STATIC_STATE ->
          fields()
              .that()
              .areStatic()
              .and()
              .areDeclaredInClassesThat(LIBRARY)
              .should(be("constants", Rules::isConstant));
      case NO_GLOBAL_SIDE_EFFECTS ->
          noClasses()
              .that(LIBRARY)
              .should()
              .accessTargetWhere(
                  target(
                      ".*\\.addShutdownHook\\(.*|java\\.util\\.ServiceLoader\\..*|java\\.sql\\.DriverManager\\..*|java\\.util\\.logging\\..*"
                          + "|java\\.lang\\.System\\.(out|err|exit\\(.*|set\\w+\\(.*|clearProperty\\(.*)|(?!io\\.temporal\\.worker\\.WorkerOptions).*\\.setDefault\\w*\\(.*|.*\\.commonPool\\(.*"
                          + "|java\\.util\\.concurrent\\.Completable\\w+\\.\\w+Async\\((?!.*Executor\\)).*"));
      case NO_DEFAULT_CHARSET_OR_LOCALE ->
          noClasses()
              .that(LIBRARY)
              .should()
              .accessTargetWhere(
                  target(
                      "java\\.lang\\.String\\.(toLowerCase\\(\\)|toUpperCase\\(\\)|getBytes\\(\\)|formatted\\(.*|format\\(java\\.lang\\.String.*|<init>\\(\\[B(, int, int)?\\))"
                          + "|.*\\.defaultCharset\\(\\)|java\\.util\\.Locale\\.getDefault\\(.*|java\\.io\\.(InputStreamReader|OutputStreamWriter|FileReader|FileWriter)\\.<init>\\((?!.*Charset).*"));
      case THREADS_FILES_AND_PROCESSES_STAY_INTERNAL ->
          noClasses()
              .that(MAIN.and(not(resideInAPackage("..internal"))))
              .should()
              .accessTargetWhere(
                  target(
                      "java\\.nio\\.file\\.Files\\..*|java\\.io\\.File.*|java\\.lang\\.Process.*|java\\.lang\\.Thread\\.(<init>|sleep).*|java\\.util\\.concurrent\\.(Executors|\\w*ThreadPoolExecutor)\\..*"));
      case THE_ENGINE_NEVER_SLEEPS_OR_READS_THE_CLOCK ->
          noClasses()
              .that(
                  resideInAnyPackage("dev.muster.core.session..", "dev.muster.orchestration.run.."))
              .should()
              .accessTargetWhere(
                  target(
                      CLOCK_OR_DICE
                          + "|java\\.lang\\.Thread\\.(<init>|sleep).*|java\\.lang\\.Object\\.wait.*|java\\.util\\.concurrent\\.\\w*Future\\.get\\(.*"));
      case THE_API_HIDES_JACKSON_AND_PLUMBING ->
          classes()
              .that(LIBRARY.and(API))
              .should(
                  be("free of hidden types", type -> signature(type).noneMatch(Rules::isHidden)));
      case WHAT_WILL_GROW_IS_NO_RECORD ->
          classes()
              .that(LIBRARY.and(API))
              .and()
              .haveNameMatching(
                  ".*(Options|Limits|Result|State|Spec|Context|Summary|Report|Budget)")
              .should(
                  be(
                      "interfaces or final classes",
                      type ->
                          type.isInterface()
                              || (!type.isRecord()
                                  && type.getModifiers().contains(JavaModifier.FINAL))));
      case OPTIONS_COME_THROUGH_BUILDERS ->
          classes()
              .that(LIBRARY.and(API))
              .and()
              .haveNameMatching(".*(Options|Limits|Builder)")
              .should(
                  be(
                      "without a public constructor",
                      type -> type.getConstructors().stream().noneMatch(Rules::isOpen)));
      case MODULES_USE_ONLY_WHAT_THEY_MAY ->
          classes()
              .that(LIBRARY)
              .should(
                  be(
                      "within the module graph",
                      type ->
                          type.getDirectDependenciesFromSelf().stream()
                              .allMatch(
                                  use ->
                                      mayUse(type, use.getTargetClass().getBaseComponentType()))));
      case CONCEPTS_GO_ONE_WAY -> noClasses().that(MAIN).should(ConceptOrder.useALaterConcept());
      case THERE_IS_ONE_JSON_MAPPER ->
          noClasses()
              .that(LIBRARY)
              .and()
              .doNotHaveFullyQualifiedName(JSON)
              .should()
              .accessTargetWhere(
                  target(".*\\.(ObjectMapper\\.<init>|JsonMapper\\.(<init>|builder))\\(.*"));
      case HOSTS_USE_ONLY_THE_API ->
          noClasses()
              .that()
              .resideInAnyPackage(
                  "dev.muster.examples..", "dev.muster.fakes..", "dev.muster.harness..")
              .should()
              .dependOnClassesThat(MAIN.and(resideInAPackage("..internal")));
    };
  }

  private static DescribedPredicate<JavaAccess<?>> target(String pattern) {
    Pattern names = Pattern.compile(pattern);
    return describe(
        "the target is forbidden",
        access -> names.matcher(access.getTarget().getFullName()).matches());
  }

  private static <T extends HasDescription & HasSourceCodeLocation> ArchCondition<T> be(
      String what, Predicate<T> test) {
    return ArchConditions.<T>be(describe(what, test));
  }

  private static String module(JavaClass type) {
    return type.getPackageName().startsWith("dev.muster.")
        ? type.getPackageName().split("\\.", -1)[2]
        : "";
  }

  private static boolean mayUse(JavaClass user, JavaClass used) {
    if (!module(used).isEmpty()) {
      return module(used).equals(module(user)) || MAY_USE.get(module(user)).contains(module(used));
    }
    return !MAIN.test(user)
        || used.isPrimitive()
        || used.getName()
            .matches(
                "(java|com\\.fasterxml\\.jackson|com\\.github\\.difflib|org\\.snakeyaml|org\\.commonmark|com\\.samskivert|org\\.slf4j|org\\.jspecify)\\..*");
  }

  private static boolean isPureJdk(JavaClass type) {
    JavaClass base = type.getBaseComponentType();
    return base.isPrimitive()
        // A parser declares it, though it reads only text.
        || base.isEquivalentTo(java.io.IOException.class)
        // JMustache asks for one, to remember where it found a value.
        || base.isEquivalentTo(java.util.concurrent.ConcurrentHashMap.class)
        || (base.getPackageName()
                .matches(
                    "java\\.(lang(\\.annotation|\\.invoke|\\.runtime)?|math|nio\\.charset|text|time(\\.temporal)?|util(\\.function|\\.regex|\\.stream)?)|org\\.jspecify\\.annotations|com\\.github\\.difflib.*|org\\.snakeyaml\\.engine.*|org\\.commonmark.*|com\\.fasterxml\\.jackson.*|com\\.samskivert.*")
            && !base.getSimpleName()
                .matches(
                    "System|Runtime|Thread.*|Process.*|ClassLoader|.*Random|Timer.*|Clock|Date|Calendar"));
  }

  private static boolean isConstant(JavaField field) {
    JavaClass type = field.getRawType();
    boolean immutable =
        type.getName().matches(IMMUTABLE)
            || type.isEnum()
            || type.isRecord()
            || PURE.test(type)
            || type.getName().equals("dev.muster.fakes.Script")
            // It hands out only readers and writers, so nobody can change the mapper.
            || (field.getOwner().getName().equals(JSON) && !isOpen(field));
    return field.getModifiers().contains(JavaModifier.SYNTHETIC)
        || (field.getModifiers().contains(JavaModifier.FINAL) && immutable);
  }

  private static boolean isVisible(JavaClass type) {
    return type.getModifiers().contains(JavaModifier.PUBLIC)
        && type.getEnclosingClass().map(Rules::isVisible).orElse(true);
  }

  private static boolean isOpen(JavaMember member) {
    return member.getModifiers().contains(JavaModifier.PUBLIC)
        || member.getModifiers().contains(JavaModifier.PROTECTED);
  }

  private static boolean isHidden(JavaClass type) {
    return type.getPackageName()
            .matches("(com\\.fasterxml|org\\.snakeyaml|org\\.commonmark|com\\.samskivert)\\..*")
        || (!module(type).isEmpty() && !API.test(type));
  }

  private static Stream<JavaClass> signature(JavaClass type) {
    Stream<JavaClass> members =
        Stream.concat(
                type.getFields().stream().filter(Rules::isOpen),
                type.getCodeUnits().stream().filter(Rules::isOpen).map(JavaCodeUnit.class::cast))
            .flatMap(member -> member.getAllInvolvedRawTypes().stream());
    return Stream.of(members, type.getRawInterfaces().stream(), type.getRawSuperclass().stream())
        .flatMap(Function.identity());
  }
}
