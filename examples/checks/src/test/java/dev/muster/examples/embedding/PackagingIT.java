package dev.muster.examples.embedding;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import org.eclipse.osgi.util.ManifestElement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The jars and the BOM, as they would be published. */
class PackagingIT {
  /** Every module of the build that is a library. */
  static List<String> libraries() throws IOException {
    return found("<module>(?:\\w+/)?(\\w+)</module>", Path.of("../../pom.xml")).stream()
        .filter(name -> !List.of("bom", "examples").contains(name))
        .toList();
  }

  @ParameterizedTest
  @MethodSource("libraries")
  void aBundleExportsWhatItsModuleDoes(String name) throws Exception {
    Path jar = Jars.named("muster-" + name);
    ModuleDescriptor module = ModuleFinder.of(jar).findAll().iterator().next().descriptor();
    Attributes headers;
    try (JarFile file = new JarFile(jar.toFile())) {
      headers = file.getManifest().getMainAttributes();
    }
    Map<String, List<String>> friends = new TreeMap<>();
    for (ManifestElement export :
        ManifestElement.parseHeader("Export-Package", headers.getValue("Export-Package"))) {
      String named = export.getDirective("x-friends");
      friends.put(export.getValue(), named == null ? List.of() : List.of(named.split(",")));
    }

    assertThat(module.name())
        .isEqualTo("dev.muster." + name)
        .isEqualTo(headers.getValue("Bundle-SymbolicName"));
    assertThat(friends)
        .containsOnlyKeys(module.exports().stream().map(ModuleDescriptor.Exports::source).toList());
    for (ModuleDescriptor.Exports export : module.exports()) {
      List<String> named = friends.get(export.source());
      assertThat(named.containsAll(export.targets()) && named.isEmpty() != export.isQualified())
          .as("%s is exported to %s", export, named)
          .isTrue();
    }
    assertThat(Path.of(jar.toString().replace(".jar", "-sources.jar"))).isNotEmptyFile();
  }

  @Test
  void theBomSetsTheVersionOfEveryLibraryAndOfNothingElse() throws IOException {
    Path installed = Path.of("../../adapters/bom/target/.flattened-pom.xml");
    assertThat(found("<artifactId>(?:muster-)?(.*)</artifactId>", installed))
        .filteredOn(name -> !name.equals("bom"))
        .containsExactlyInAnyOrderElementsOf(libraries());
  }

  private static List<String> found(String pattern, Path file) throws IOException {
    return Pattern.compile(pattern)
        .matcher(Files.readString(file))
        .results()
        .map(match -> match.group(1))
        .toList();
  }
}
