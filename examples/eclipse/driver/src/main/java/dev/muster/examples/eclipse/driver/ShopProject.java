package dev.muster.examples.eclipse.driver;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.eclipse.core.resources.IProject;
import org.eclipse.core.resources.IResource;
import org.eclipse.core.resources.ResourcesPlugin;
import org.eclipse.core.runtime.CoreException;

/** The project that the check works on, and the lines of it that change. */
final class ShopProject {
  static final String CART = "src/Cart.java";
  static final String NOTES = "NOTES.md";
  static final String GOAL = "Write down what unit prices are in";
  static final String ENDLESS = "Think about it for ever.";
  static final String TYPED = "// Prices are in cents.";
  static final String SUM = "sum += item.price();";
  static final String FIXED_SUM = "sum += item.price() * item.units();";
  static final String RETURN = "return sum - sum * percentOff / 100;";
  static final String CHECKED_RETURN = "return sum - sum * Math.min(percentOff, 100) / 100;";

  private static final String SOURCE =
      """
      import java.util.ArrayList;
      import java.util.List;

      final class Cart {
        record Item(String name, int price, int units) {}

        private final List<Item> items = new ArrayList<>();

        void add(Item item) {
          items.add(item);
        }

        int total(int percentOff) {
          int sum = 0;
          for (Item item : items) {
            sum += item.price();
          }
          return sum - sum * percentOff / 100;
        }
      }
      """;

  private ShopProject() {}

  /** Makes it, as a git repository with one commit. */
  static IProject create() throws CoreException, IOException, InterruptedException {
    IProject project = ResourcesPlugin.getWorkspace().getRoot().getProject("shop");
    project.create(null);
    project.open(null);
    Path folder = project.getLocation().toPath();
    Files.createDirectories(folder.resolve(CART).getParent());
    Files.writeString(folder.resolve(CART), SOURCE);
    Files.writeString(folder.resolve("README.md"), "# Shop\n");
    git(folder, "init", "--quiet", "--initial-branch=main");
    git(folder, "add", ".");
    git(
        folder,
        "-c",
        "user.name=Check",
        "-c",
        "user.email=check@localhost",
        "commit",
        "-qm",
        "Start");
    project.refreshLocal(IResource.DEPTH_INFINITE, null);
    return project;
  }

  private static void git(Path folder, String... arguments)
      throws IOException, InterruptedException {
    List<String> command = Stream.concat(Stream.of("git"), Stream.of(arguments)).toList();
    if (new ProcessBuilder(command).directory(folder.toFile()).inheritIO().start().waitFor() != 0) {
      throw new IOException(command + " failed");
    }
  }
}
