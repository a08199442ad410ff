package dev.muster.http.page;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.WindowType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;

/** The page as a user meets it. Every wait is on a condition. */
final class Page {
  static final String DIALOG = "dialog[open]";

  /** Taking pictures, and drawing the page finely for them, is slow and asserts nothing. */
  private static final boolean PICTURES = Boolean.getBoolean("muster.screenshots");

  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final String AWAIT =
      """
      const [selector, text, patience, done] = arguments;
      const deadline = performance.now() + patience;
      const shown = () => [...document.querySelectorAll(selector)].filter(e => e.checkVisibility());
      const nameOf = e => e.getAttribute("aria-label") ?? e.innerText.trim();
      (function look() {
        const found = CONDITION;
        if (found || performance.now() > deadline) done(found || null);
        else setTimeout(look, 15);
      })();
      """;

  private final ChromeDriver driver;
  private final String firstWindow;

  Page(ChromeDriver driver) {
    this.driver = driver;
    firstWindow = driver.getWindowHandle();
    driver.manage().timeouts().scriptTimeout(PATIENCE.multipliedBy(2));
  }

  static String member(String name) {
    return ".member[aria-label='" + name + "']";
  }

  void open(String address) {
    driver.get(address);
  }

  void reload() {
    driver.navigate().refresh();
  }

  /** Waits for a visible element that shows this text. */
  WebElement see(String selector, String text) {
    return (WebElement) await("shown().find(e => e.innerText.includes(text))", selector, text);
  }

  WebElement see(String selector) {
    return see(selector, "");
  }

  void seeNo(String selector, String text) {
    await("!shown().some(e => e.innerText.includes(text))", selector, text);
  }

  void seeNo(String selector) {
    seeNo(selector, "");
  }

  /** Waits for an enabled button whose name, as a screen reader has it, begins like this. */
  WebElement button(String name) {
    return (WebElement)
        await(
            "shown().find(e => nameOf(e).startsWith(text) && e.ariaDisabled !== 'true'"
                + " && (e.closest('dialog') || !document.querySelector('dialog[open]')))",
            "button",
            name);
  }

  void click(String button) {
    click(button(button));
  }

  /** Selenium would not scroll to what lies under the box at the foot of a run. */
  void click(WebElement element) {
    value("arguments[0].scrollIntoView({ block: 'nearest' })", element);
    element.click();
  }

  /** Types wherever the focus is. */
  void press(CharSequence... keys) {
    new Actions(driver).sendKeys(keys).perform();
  }

  /** Presses Tab until this has the focus. Every stop must have a name and a focus ring. */
  void tabTo(String name) {
    for (int stops = 0; stops < 60; stops++) {
      press(Keys.TAB);
      Object ring =
          value(
              "document.activeElement === document.body ? null : getComputedStyle(document.activeElement).outlineStyle");
      if (ring != null) {
        String here = focused().getAccessibleName();
        assertThat(here).isNotBlank();
        assertThat(ring).as(here).isEqualTo("solid");
        if (here.startsWith(name)) {
          return;
        }
      }
    }
    throw new AssertionError("Tab never reached " + name);
  }

  /** Gives the window this width, and the system the scheme {@code light} or {@code dark}. */
  void emulate(int width, String scheme) {
    driver.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of(
            "width",
            width,
            "height",
            width < 800 ? 740 : 800,
            "deviceScaleFactor",
            PICTURES ? 1.5 : 1,
            "mobile",
            false));
    driver.executeCdpCommand(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
  }

  /** Fails if the page must be scrolled sideways. */
  void fits() {
    assertThat(
            value(
                "[...document.querySelectorAll('html, .content, .stream, .permissions, .dialog .body')]"
                    + ".filter(e => e.scrollWidth > e.clientWidth).map(e => e.className)"))
        .as("what scrolls sideways")
        .isEqualTo(List.of());
  }

  /** Checks that the page fits, and on request saves a picture of it in target/screenshots. */
  void screenshot(String name) {
    seeThat("![...document.querySelectorAll('markdown-text')].some(e => !e.firstChild)");
    if (PICTURES) {
      try {
        Path folder = Files.createDirectories(Path.of("target", "screenshots"));
        Files.write(folder.resolve(name + ".png"), driver.getScreenshotAs(OutputType.BYTES));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    fits();
  }

  /** Opens an address in a window of its own, which is driven from now on, and gives its handle. */
  String openWindow(String address) {
    driver.switchTo().newWindow(WindowType.WINDOW).get(address);
    return window();
  }

  String window() {
    return driver.getWindowHandle();
  }

  void switchTo(String window) {
    driver.switchTo().window(window);
  }

  void doubleClick(String button, Runnable between) {
    Map<?, ?> box =
        (Map<?, ?>) value("arguments[0].getBoundingClientRect().toJSON()", button(button));
    for (int count = 1; count <= 2; count++) {
      for (String type : List.of("mousePressed", "mouseReleased")) {
        driver.executeCdpCommand(
            "Input.dispatchMouseEvent",
            Map.of(
                "type",
                type,
                "button",
                "left",
                "clickCount",
                count,
                "x",
                ((Number) box.get("right")).doubleValue() - 10,
                "y",
                ((Number) box.get("top")).doubleValue() + 10));
      }
      if (count == 1) {
        between.run();
      }
    }
  }

  void seeFocusOn(String selector, String name) {
    await(
        "shown().some(e => e === document.activeElement && nameOf(e).startsWith(text))",
        selector,
        name);
  }

  WebElement focused() {
    return driver.switchTo().activeElement();
  }

  /** The value of a JavaScript expression. */
  Object value(String expression, Object... arguments) {
    return driver.executeScript("return " + expression, arguments);
  }

  void seeThat(String expression) {
    await(expression, "html", "");
  }

  List<String> texts(String selector) {
    Object texts =
        value("[...document.querySelectorAll(arguments[0])].map(e => e.textContent)", selector);
    return ((List<?>) texts).stream().map(String.class::cast).toList();
  }

  /** Fails if a script threw or the security policy was broken. Requests may fail by design. */
  void leave() {
    for (String other : driver.getWindowHandles()) {
      if (!other.equals(firstWindow)) {
        driver.switchTo().window(other).close();
      }
    }
    switchTo(firstWindow);
    driver.get("about:blank");
    driver.executeCdpCommand("Emulation.clearDeviceMetricsOverride", Map.of());
    driver.executeCdpCommand("Emulation.setEmulatedMedia", Map.of("features", List.of()));
    assertThat(driver.manage().logs().get("browser").getAll())
        .extracting(LogEntry::getMessage)
        .filteredOn(message -> !message.matches("(?s).*/api/v1/.*Failed to load resource.*"))
        .isEmpty();
  }

  private Object await(String condition, String selector, String text) {
    Object found =
        driver.executeAsyncScript(
            AWAIT.replace("CONDITION", condition), selector, text, PATIENCE.toMillis());
    if (found == null) {
      throw new AssertionError(
          String.join(
              "\n",
              "never so: " + condition,
              "selector: " + selector,
              "text: " + text,
              "the page shows:",
              (String) value("document.body.innerText.slice(0, 4000)")));
    }
    return found;
  }
}
