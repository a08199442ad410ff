package dev.muster.orchestration.checkfile.internal;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@link Manifests} for Maven's and MSBuild's files. What it leaves alone keeps its layout. */
final class XmlManifest {
  private static final int DEEPEST = 64;
  private static final Pattern MARKUP =
      Pattern.compile(
          "(?s)<!--.*?-->|<!\\[CDATA\\[.*?]]>|<[?!][^>]*+>|<(/?)([^\\s/>]++)(?:[^>\"']++|\"[^\"]*+\"|'[^']*+')*+>");
  private static final Pattern INCLUDE = Pattern.compile("\\b(Include|Update)\\s*=\\s*\"[^\"]*\"");

  /** What may be added. One that was there keeps all but its version, such as its scope. */
  private static final Pattern DEPENDENCY =
      Pattern.compile(
          "/project(/profiles/profile)?(/dependencyManagement)?/dependencies/dependency"
              + "|/project/(modules/module|repositories/repository)"
              + "|/Project/ItemGroup/(Package|Project|Framework|)Reference");

  private static final Pattern CONTAINER =
      Pattern.compile(
          "dependencyManagement|dependencies|modules|repositories|properties|ItemGroup");
  private static final Pattern DESCRIPTION =
      Pattern.compile(
          "/project/(version|parent/version|name|description|url)|/Project/PropertyGroup/\\w*Version(Prefix)?");
  private static final Pattern SOURCE =
      Pattern.compile("/Project/ItemGroup/(Compile|EmbeddedResource)");

  /** An element, with all the text from the end of the one before it. */
  private static final class Element {
    final String before;
    final String name;
    final List<Element> children = new ArrayList<>();
    String open;
    String tail = "";
    String close = "";

    Element(String before, String name, String open) {
      this.before = before;
      this.name = name;
      this.open = open;
    }

    String text() {
      return before
          + open
          + children.stream().map(Element::text).collect(Collectors.joining())
          + tail
          + close;
    }

    String value() {
      return tail.replaceAll("(?s)<!--.*?-->", "").strip();
    }

    String tag() {
      return open.replaceFirst("\\s*/?>$", "").replaceAll("\\s+", " ");
    }

    /** What tells it from its siblings, whatever its version. */
    String identity() {
      Matcher include = INCLUDE.matcher(open);
      return include.find()
          ? name + include.group()
          : (name.equalsIgnoreCase("project") ? name : tag())
              + (name.equals("module") ? value() : "")
              + children.stream()
                  .filter(child -> name.matches("dependency|profile|repository"))
                  .filter(child -> child.name.matches("id|groupId|artifactId|classifier|type"))
                  .map(Element::value)
                  .sorted()
                  .toList();
    }

    /** Equal for equal meaning, whatever the layout and whichever group an item is in. */
    Stream<String> meaning() {
      Stream<String> inner = children.stream().flatMap(Element::meaning).sorted();
      return name.equals("ItemGroup")
          ? inner.map(item -> tag() + item)
          : Stream.of(tag() + ">" + value() + inner.toList());
    }

    Stream<Element> all() {
      return Stream.concat(Stream.of(this), children.stream().flatMap(Element::all));
    }
  }

  private final Element after;
  private final boolean ofTests;

  private XmlManifest(Element after, boolean ofTests) {
    this.after = after;
    this.ofTests = ofTests;
  }

  /**
   * @param ofTests whether the project's own sources are tests, of which the new ones will be gone
   */
  static Optional<String> merged(String old, String now, boolean ofTests) {
    Optional<Element> kept = read(old);
    Optional<Element> after = read(now);
    if (kept.isEmpty() || after.isEmpty() || old.isBlank()) {
      return Optional.empty();
    }
    new XmlManifest(after.get(), ofTests).keep(kept.get(), List.of(kept.get()), after.get(), "");
    return Optional.of(
        kept.get().meaning().toList().equals(after.get().meaning().toList())
            ? now
            : kept.get().text());
  }

  /**
   * @param twins the old elements that {@code now} may stand for, as MSBuild has many alike
   */
  private void keep(Element into, List<Element> twins, Element now, String above) {
    for (Element child : now.children) {
      String path = above + "/" + child.name;
      List<Element> same =
          twins.stream()
              .flatMap(twin -> twin.children.stream())
              .filter(old -> old.identity().equals(child.identity()))
              .toList();
      boolean value = DESCRIPTION.matcher(path).matches() || isDependencysVersion(path, child);
      boolean dependency = DEPENDENCY.matcher(path).matches();
      if (same.isEmpty()) {
        if (value || dependency || (SOURCE.matcher(path).matches() && isNewSource(child))) {
          add(into, child, now.children.indexOf(child));
        } else if (CONTAINER.matcher(child.name).matches()) {
          Element container = new Element(child.before, child.name, child.open);
          container.tail = child.tail;
          container.close = child.close;
          keep(container, List.of(), child, path);
          if (!container.children.isEmpty()) {
            add(into, container, into.children.size());
          }
        }
      } else if (value) {
        same.get(0).tail = child.tail;
      } else if (dependency) {
        upgrade(same.get(0), child);
      } else {
        keep(same.get(0), same, child, path);
      }
    }
  }

  private boolean isNewSource(Element item) {
    return !ofTests && item.open.contains("Include");
  }

  private boolean isDependencysVersion(String path, Element property) {
    if (!path.startsWith("/project/properties/")) {
      return false;
    }
    List<String> users =
        after
            .all()
            .filter(user -> user.children.stream().anyMatch(child -> isVersion(child, property)))
            .map(user -> user.name)
            .toList();
    // A module's pom may be the one that uses it.
    return users.isEmpty()
        ? property.name.matches("(?i)(?!.*(plugin|surefire|failsafe)).*version.*")
        : !users.contains("plugin");
  }

  private static boolean isVersion(Element element, Element property) {
    return element.name.equals("version") && element.value().contains("${" + property.name + "}");
  }

  private static void upgrade(Element old, Element now) {
    Matcher version = Pattern.compile("\\bVersion\\s*=\\s*\"[^\"]*\"").matcher(now.open);
    if (version.find()) {
      old.open =
          version
              .pattern()
              .matcher(old.open)
              .replaceFirst(Matcher.quoteReplacement(version.group()));
    }
    int at = old.children.stream().map(child -> child.name).toList().indexOf("version");
    old.children.removeIf(child -> child.name.equalsIgnoreCase("version"));
    now.children.stream()
        .filter(child -> child.name.equalsIgnoreCase("version"))
        .forEach(child -> add(old, child, at < 0 ? old.children.size() : at));
  }

  private static void add(Element parent, Element child, int at) {
    if (parent.close.isEmpty()) {
      parent.open = parent.tag() + ">";
      parent.close = "</" + parent.name + ">";
    }
    parent.children.add(Math.min(at, parent.children.size()), child);
  }

  /** The document as an element with no name; empty if its tags do not match. */
  private static Optional<Element> read(String text) {
    Element document = new Element("", "", "");
    Deque<Element> open = new ArrayDeque<>(List.of(document));
    int copied = 0;
    for (Matcher tag = MARKUP.matcher(text); tag.find(); ) {
      if (tag.group(2) == null) {
        continue;
      }
      Element parent = open.getFirst();
      String between = text.substring(copied, tag.start());
      copied = tag.end();
      if (tag.group(1).isEmpty() && open.size() < DEEPEST) {
        Element element = new Element(between, tag.group(2), tag.group());
        parent.children.add(element);
        if (!tag.group().endsWith("/>")) {
          open.push(element);
        }
      } else if (!tag.group(1).isEmpty() && parent.name.equals(tag.group(2))) {
        parent.tail = between;
        parent.close = tag.group();
        open.pop();
      } else {
        return Optional.empty();
      }
    }
    document.tail = text.substring(copied);
    return Optional.of(document).filter(any -> open.size() == 1);
  }
}
