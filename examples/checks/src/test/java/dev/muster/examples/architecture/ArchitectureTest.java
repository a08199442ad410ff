package dev.muster.examples.architecture;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ArchitectureTest {
  private static final JavaClasses SHIPPED =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.muster");

  @ParameterizedTest
  @EnumSource(Rules.class)
  void theShippedCodeKeepsTheRule(Rules rule) {
    rule.rule().check(SHIPPED);
  }

  @Test
  void noTwoTopLevelTypesShareAName() {
    assertThat(
            SHIPPED.stream()
                .filter(JavaClass::isTopLevelClass)
                .map(JavaClass::getSimpleName)
                .filter(name -> !name.equals("package-info")))
        .doesNotHaveDuplicates();
  }

  @Test
  void everyModuleIsLookedAt() {
    assertThat(
            SHIPPED.stream()
                .map(JavaClass::getPackageName)
                .map(name -> name.split("\\.", -1)[2])
                .distinct())
        .containsExactlyInAnyOrder(
            "core",
            "checkpoint",
            "convergence",
            "review",
            "orchestration",
            "acp",
            "jdbc",
            "langchain4j",
            "http",
            "temporal",
            "opentelemetry",
            "fakes",
            "harness",
            "examples");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          MACHINES_USE_ONLY_PURE_TYPES | core.x.domain | class Bad { java.nio.file.Path path; }
          MACHINES_USE_ONLY_PURE_TYPES | core.x.domain | class Bad { org.slf4j.Logger log; }
          MACHINES_READ_NO_CLOCK_OR_DICE | core.x.domain | class Bad { Object at = java.time.Instant.now(); }
          NO_STATIC_STATE | core.x | class Bad { static int count; }
          NO_STATIC_STATE | acp | class Bad { static final StringBuilder ALL = null; }
          NO_GLOBAL_SIDE_EFFECTS | core.x | class Bad { { Runtime.getRuntime().addShutdownHook(null); } }
          NO_GLOBAL_SIDE_EFFECTS | core.x | class Bad { { java.util.concurrent.CompletableFuture.runAsync(null); } }
          NO_DEFAULT_CHARSET_OR_LOCALE | core.x | class Bad { String s = "I".toLowerCase(); }
          NO_DEFAULT_CHARSET_OR_LOCALE | core.x | class Bad { String s = new String(new byte[0]); }
          THREADS_FILES_AND_PROCESSES_STAY_INTERNAL | core.x.spi | class Bad { Object t = new Thread(); }
          THE_ENGINE_NEVER_SLEEPS_OR_READS_THE_CLOCK | core.session.internal | class Bad { long t = System.nanoTime(); }
          THE_API_HIDES_JACKSON_AND_PLUMBING | core.x | public class Bad { public java.util.List<com.fasterxml.jackson.databind.JsonNode> all; }
          WHAT_WILL_GROW_IS_NO_RECORD | core.x | public class Bad { public record BadResult() {} }
          OPTIONS_COME_THROUGH_BUILDERS | core.x | public class Bad { public static final class BadOptions {} }
          MODULES_USE_ONLY_WHAT_THEY_MAY | review | class Bad { dev.muster.orchestration.Run run; }
          MODULES_USE_ONLY_WHAT_THEY_MAY | core | class Bad { org.sqlite.JDBC driver; }
          CONCEPTS_GO_ONE_WAY | checkpoint.snapshot.internal | class Bad { dev.muster.checkpoint.rewind.domain.RewindPlan plan; }
          CONCEPTS_GO_ONE_WAY | orchestration.workspace.internal | class Bad { dev.muster.orchestration.run.spi.RunEffects effects; }
          THERE_IS_ONE_JSON_MAPPER | http | class Bad { Object own = new com.fasterxml.jackson.databind.ObjectMapper(); }
          HOSTS_USE_ONLY_THE_API | examples | class Bad { dev.muster.core.engine.internal.Engine engine; }
          """)
  void theRuleCatchesABreach(Rules rule, String inPackage, String source, @TempDir Path folder)
      throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("Bad.java"), "package dev.muster." + inPackage + "; " + source);
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(
                    null,
                    null,
                    null,
                    "-proc:none",
                    "--release",
                    "17",
                    "-d",
                    folder.toString(),
                    file.toString()))
        .isZero();
    assertThat(rule.rule().evaluate(new ClassFileImporter().importPath(folder)).hasViolation())
        .isTrue();
  }
}
