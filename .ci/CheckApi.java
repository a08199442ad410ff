import japicmp.cmp.JApiCmpArchive;
import japicmp.cmp.JarArchiveComparator;
import japicmp.cmp.JarArchiveComparatorOptions;
import japicmp.model.JApiClass;
import japicmp.model.JApiCompatibility;
import japicmp.model.JApiCompatibilityChange;
import japicmp.model.JApiMethod;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javassist.CtClass;
import javassist.CtConstructor;
import javassist.CtField;
import javassist.CtMember;
import javassist.Modifier;

/**
 * Given a release and a checkout, both built, lists what the release's manual shows and the checkout
 * breaks. japicmp finds the changes, and this decides which of them count; docs/contributing.md has
 * the rules.
 */
final class CheckApi {
  /** A release's examples are either one module, or several inside that folder. */
  private static final String LINKED_EXAMPLE = "]\\(((?:\\.\\./)?examples/(?:\\w+/)?src/[^)#]+)";

  private final Map<String, CtClass> released = new HashMap<>();
  private final Set<String> words = new HashSet<>();
  private final Set<String> constructed = new HashSet<>();
  private final Set<CtClass> types = new HashSet<>();
  private final Set<String> members = new HashSet<>();

  public static void main(String[] arguments) throws IOException {
    Path then = Path.of(arguments[0]);
    Path now = Path.of(arguments[1]);
    JarArchiveComparatorOptions options = new JarArchiveComparatorOptions();
    options.getIgnoreMissingClasses().setIgnoreAllMissingClasses(true);
    List<JApiClass> compared = new JarArchiveComparator(options).compare(jars(then), jars(now));

    CheckApi shown = new CheckApi(compared, manual(then));
    System.out.printf(
        "the manual shows %d of %d public types, and %d of their %d members%n",
        shown.types.size(),
        shown.released.size(),
        shown.members.size(),
        shown.released.values().stream().flatMap(CheckApi::membersOf).count());

    Set<String> breaks = new TreeSet<>();
    compared.forEach(type -> shown.addBreaks(type, breaks));
    upgradeSteps(now).forEach(name -> breaks.removeIf(line -> line.startsWith(name + ": ")));
    for (Path jar : find(then, ".*/target/muster-[^/]*\\.jar")) {
      Path module = then.relativize(jar.getParent().getParent());
      if (!Files.exists(now.resolve(module).resolve("pom.xml"))) {
        breaks.add(module + ": the module is gone");
      }
    }
    if (!breaks.isEmpty()) {
      breaks.forEach(System.err::println);
      System.err.println("Keep these, or name each under 'Upgrading' in CHANGELOG.md.");
      System.exit(1);
    }
  }

  private CheckApi(List<JApiClass> compared, String code) {
    compared.stream()
        .flatMap(type -> type.getOldClass().stream())
        .filter(type -> isVisible(type.getModifiers()) && !type.getName().contains(".internal."))
        .forEach(type -> released.put(type.getName(), type));
    matches("(\\w+)", code).forEach(words::add);
    // A constant is also shown by its label, as READ_ONLY is by read-only.
    matches("([\\w-]+)", code)
        .forEach(label -> words.add(label.toUpperCase(Locale.ROOT).replace('-', '_')));
    matches("new (?:\\w+\\.)*(\\w+)", code).forEach(constructed::add);
    matches("(\\w+)::new", code).forEach(constructed::add);
    released.values().stream()
        .filter(type -> words.containsAll(List.of(name(type).split("\\."))))
        .forEach(this::keep);
    if (members.isEmpty()) {
      throw new IllegalStateException("the release has no jars, or its manual shows none of them");
    }
  }

  private void keep(CtClass type) {
    if (!types.add(type)) {
      return;
    }
    Stream.concat(
            Stream.of(type.getClassFile2().getSuperclass()),
            Stream.of(type.getClassFile2().getInterfaces()))
        .map(released::get)
        .filter(Objects::nonNull)
        .forEach(this::keep);
    nestedIn(type).filter(nested -> words.contains(ownName(nested))).forEach(this::keep);
    for (CtMember member : membersOf(type).toList()) {
      if (isImplementedByHosts(type) && isForImplementers(member)) {
        keep(member);
        // An implementer reads what it is given, and makes what it returns.
        String[] signature = signature(member).split("\\)", 2);
        typesIn(signature[0]).forEach(given -> keepAll(given, false));
        typesIn(signature[1]).forEach(returned -> keepAll(returned, true));
      } else if (member instanceof CtConstructor
          ? constructed.contains(ownName(type))
          : words.contains(member.getName())) {
        keep(member);
      }
    }
  }

  private void keep(CtMember member) {
    if (members.add(key(member))) {
      typesIn(signature(member)).forEach(this::keep);
    }
  }

  private void keepAll(CtClass type, boolean withConstructors) {
    keep(type);
    membersOf(type)
        .filter(member -> withConstructors || !(member instanceof CtConstructor))
        .forEach(this::keep);
    nestedIn(type).forEach(nested -> keepAll(nested, withConstructors));
  }

  private void addBreaks(JApiClass change, Set<String> breaks) {
    CtClass type = change.getOldClass().filter(types::contains).orElse(null);
    if (type == null) {
      return;
    }
    // A supertype answers for its own members.
    change.getCompatibilityChanges().stream()
        .filter(how -> !how.getType().name().endsWith("_IN_SUPERCLASS"))
        .filter(how -> isImplementedByHosts(type) ? breaks(how) : !how.isBinaryCompatible())
        .forEach(how -> breaks.add(name(type) + ": " + describe(how)));
    if (change.getNewClass().isEmpty()) {
      return;
    }
    change.getConstructors().forEach(one -> addBreaks(one.getOldConstructor(), one, breaks));
    change.getFields().forEach(one -> addBreaks(one.getOldFieldOptional(), one, breaks));
    for (JApiMethod method : change.getMethods()) {
      addBreaks(method.getOldMethod(), method, breaks);
      if (isImplementedByHosts(type)
          && method.getOldMethod().isEmpty()
          && method.getNewMethod().filter(CheckApi::isAbstract).isPresent()) {
        breaks.add(name(type) + "." + method.getName() + ": new abstract method");
      }
    }
  }

  private void addBreaks(
      Optional<? extends CtMember> old, JApiCompatibility change, Set<String> breaks) {
    if (old.isPresent() && members.contains(key(old.get()))) {
      String name =
          name(old.get().getDeclaringClass())
              + (old.get() instanceof CtConstructor ? "" : "." + old.get().getName());
      change.getCompatibilityChanges().stream()
          .filter(CheckApi::breaks)
          .forEach(how -> breaks.add(name + ": " + describe(how)));
    }
  }

  private static boolean breaks(JApiCompatibilityChange how) {
    return !how.isBinaryCompatible() || !how.isSourceCompatible();
  }

  private static String describe(JApiCompatibilityChange how) {
    return how.getType().name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  /** A port, a contract test, or an interface that a lambda can implement. */
  private static boolean isImplementedByHosts(CtClass type) {
    return Modifier.isAbstract(type.getModifiers())
        && type.getClassFile2().getAttribute("PermittedSubclasses") == null
        && (type.getName().matches(".*\\.spi\\.\\w+|.*Contract")
            || membersOf(type).filter(CheckApi::isAbstract).count() == 1);
  }

  private static boolean isForImplementers(CtMember member) {
    return !(member instanceof CtField)
        && (isAbstract(member)
            || Modifier.isProtected(member.getModifiers())
            || member instanceof CtConstructor);
  }

  private static boolean isAbstract(CtMember member) {
    return Modifier.isAbstract(member.getModifiers());
  }

  private static boolean isVisible(int modifiers) {
    return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
  }

  private static Stream<CtMember> membersOf(CtClass type) {
    return Stream.<CtMember>concat(
            Stream.of(type.getDeclaredBehaviors()), Stream.of(type.getDeclaredFields()))
        .filter(member -> isVisible(member.getModifiers()));
  }

  private Stream<CtClass> nestedIn(CtClass type) {
    return released.values().stream()
        .filter(other -> other.getName().startsWith(type.getName() + "$"));
  }

  private Stream<CtClass> typesIn(String signature) {
    return matches("L(dev/muster/[\\w/$]+)", signature)
        .map(name -> released.get(name.replace('/', '.')))
        .filter(Objects::nonNull);
  }

  private static String signature(CtMember member) {
    return Objects.requireNonNullElse(member.getGenericSignature(), member.getSignature());
  }

  private static String key(CtMember member) {
    return member.getDeclaringClass().getName() + "." + member.getName() + member.getSignature();
  }

  private static String name(CtClass type) {
    return type.getSimpleName().replace('$', '.');
  }

  private static String ownName(CtClass type) {
    return type.getName().replaceFirst(".*[.$]", "");
  }

  /** The manual's Java and inline code, and the examples that it links to. */
  private static String manual(Path root) throws IOException {
    List<String> code = new ArrayList<>();
    for (Path page : find(root, "/README\\.md|/docs/(?!contributing)[^/]*\\.md")) {
      String text = Files.readString(page);
      matches("(?s)```java\n(.*?)```", text).forEach(code::add);
      matches("`([^`\n]+)`", text.replaceAll("(?ms)^```.*?^```", "")).forEach(code::add);
      for (String link : matches(LINKED_EXAMPLE, text).toList()) {
        for (Path source : find(page.resolveSibling(link), "|.*\\.java")) {
          code.add(Files.readString(source).replaceAll("(?s)/\\*.*?\\*/|(?-s)//.*|\".*?\"", ""));
        }
      }
    }
    return String.join("\n", code);
  }

  /** The names in code type under the changelog's headings that say "Upgrading". */
  private static List<String> upgradeSteps(Path root) throws IOException {
    Path changelog = root.resolve("CHANGELOG.md");
    String text = Files.exists(changelog) ? Files.readString(changelog) : "";
    return matches("(?ms)^#+ Upgrading(.*?)(?=^#|\\z)", text)
        .flatMap(section -> matches("`([\\w.]+)[^`\n]*`", section))
        .toList();
  }

  private static List<JApiCmpArchive> jars(Path root) throws IOException {
    return find(root, ".*/target/muster-[^/]*\\.jar").stream()
        .map(jar -> new JApiCmpArchive(jar.toFile(), "0"))
        .toList();
  }

  /** The files whose paths, after the root's, fit the pattern. */
  private static List<Path> find(Path root, String pattern) throws IOException {
    try (Stream<Path> files = Files.walk(root)) {
      return files
          .filter(Files::isRegularFile)
          .filter(file -> file.toString().substring(root.toString().length()).matches(pattern))
          .toList();
    }
  }

  private static Stream<String> matches(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1));
  }
}
