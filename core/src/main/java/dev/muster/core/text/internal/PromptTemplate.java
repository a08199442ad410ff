package dev.muster.core.text.internal;

import com.samskivert.mustache.BasicCollector;
import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.MustacheException;
import com.samskivert.mustache.Template;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A prompt in Mustache's syntax: {@code {{goal}}} is a value, and {@code {{#diff}}…{{/diff}}} a
 * part for each element of a list, or for a value that is true or not empty. Values are strings,
 * numbers, booleans, lists and maps. They are put in as they are, and never read as a template.
 */
public final class PromptTemplate {
  private final Template template;

  private PromptTemplate(Template template) {
    this.template = template;
  }

  /** Throws {@link IllegalArgumentException} with the line at which the text is broken. */
  public static PromptTemplate parse(String text) {
    // The default collector would let a template call any method of a value.
    BasicCollector mapsAndLists =
        new BasicCollector() {
          @Override
          public <K, V> Map<K, V> createFetcherCache() {
            return new ConcurrentHashMap<>();
          }
        };
    try {
      return new PromptTemplate(
          Mustache.compiler()
              .escapeHTML(false)
              .emptyStringIsFalse(true)
              .strictSections(true)
              .withCollector(mapsAndLists)
              .withLoader(
                  name -> {
                    throw new MustacheException(
                        "a prompt cannot include the template '" + name + "'");
                  })
              .compile(text));
    } catch (IndexOutOfBoundsException e) {
      throw new IllegalArgumentException("a tag is empty or malformed", e);
    } catch (MustacheException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  /**
   * The prompt, without white space at either end. Throws {@link IllegalArgumentException} if the
   * template names a value that is not given, or another template.
   */
  public String fill(Map<String, ?> values) {
    try {
      return template.execute(values).strip();
    } catch (MustacheException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }
}
