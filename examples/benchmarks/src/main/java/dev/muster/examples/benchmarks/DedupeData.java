package dev.muster.examples.benchmarks;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.muster.review.finding.domain.Location;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Findings on real changes, each labelled by a model with the problem that it is about. */
final class DedupeData {
  private static final String UNSURE = "?";

  private DedupeData() {}

  /** The cluster is empty if the finding matched no known issue. */
  record Item(String reviewer, String text, String cluster, Location location, String fix) {
    Item(String reviewer, String text, String cluster) {
      this(reviewer, text, cluster, Location.NONE, "");
    }
  }

  /** One pull request, as some of its reviewers saw it. */
  record Panel(String project, List<Item> items) {
    List<String> reviewers() {
      return items.stream().map(Item::reviewer).distinct().sorted().toList();
    }

    /** The same, as seen by so many reviewers drawn at random. */
    Panel sample(int size, Random random) {
      List<String> drawn = new ArrayList<>(reviewers());
      Collections.shuffle(drawn, random);
      return new Panel(
          project, items.stream().filter(item -> drawn.indexOf(item.reviewer()) < size).toList());
    }

    /** Scores a grouping, given as a group's number for each item. */
    Pairs score(int[] groups) {
      Pairs pairs = Pairs.NONE;
      for (int i = 0; i < items.size(); i++) {
        for (int j = 0; j < i; j++) {
          Item a = items.get(i);
          Item b = items.get(j);
          boolean labelled =
              !(a.cluster() + b.cluster()).isEmpty()
                  && !a.cluster().equals(UNSURE)
                  && !b.cluster().equals(UNSURE);
          if (labelled && !a.reviewer().equals(b.reviewer())) {
            boolean merged = groups[i] == groups[j];
            boolean same = a.cluster().equals(b.cluster());
            pairs = pairs.plus(new Pairs(merged && same ? 1 : 0, merged ? 1 : 0, same ? 1 : 0));
          }
        }
      }
      return pairs;
    }
  }

  /** Counts of scored pairs: those rightly merged, those merged, and those that are duplicates. */
  record Pairs(long right, long merged, long duplicates) {
    static final Pairs NONE = new Pairs(0, 0, 0);

    Pairs plus(Pairs other) {
      return new Pairs(right + other.right, merged + other.merged, duplicates + other.duplicates);
    }

    double precision() {
      return right / (double) Math.max(1, merged);
    }

    double recall() {
      return right / (double) Math.max(1, duplicates);
    }

    double f1() {
      return 2.0 * right / Math.max(1, merged + duplicates);
    }
  }

  /** The findings that have places and fixes: those of the split {@code tune}, or {@code test}. */
  static List<Panel> located(String split) {
    try (InputStream in = requireNonNull(DedupeData.class.getResourceAsStream("located.jsonl"))) {
      return new ObjectMapper()
          .readerFor(JsonNode.class).<JsonNode>readValues(in).readAll().stream()
              .filter(change -> change.required("split").asText().equals(split))
              .map(
                  change ->
                      new Panel(
                          change.required("repository").asText(),
                          change
                              .required("findings")
                              .valueStream()
                              .map(DedupeData::locatedItem)
                              .toList()))
              .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Item locatedItem(JsonNode item) {
    return new Item(
        item.required("reviewer").asText(),
        item.required("problem").asText(),
        item.required("cluster").asText(""),
        new Location(
            item.required("file").asText(""),
            item.required("line").asInt(),
            item.required("endLine").asInt()),
        item.required("fix").asText(""));
  }

  /** Throws {@link IllegalArgumentException} if the file is not such a set. */
  static List<Panel> read(Path file) {
    List<Panel> panels = new ArrayList<>();
    try {
      ObjectMapper mapper = new ObjectMapper();
      for (String line :
          Files.readString(file)
              .replace("\uFEFF", "")
              .lines()
              .filter(text -> !text.isBlank())
              .toList()) {
        JsonNode json = mapper.readTree(line);
        List<Item> items =
            json.required("findings")
                .valueStream()
                .map(
                    item ->
                        new Item(
                            item.required("reviewer").asText(),
                            item.required("text").asText(),
                            item.path("cluster").asText("")))
                .toList();
        panels.add(new Panel(json.required("project").asText(), items));
      }
    } catch (IOException | IllegalArgumentException e) {
      throw new IllegalArgumentException(file + " cannot be read as labelled findings: " + e, e);
    }
    if (panels.stream().map(Panel::project).distinct().count() < 2) {
      throw new IllegalArgumentException(
          file
              + " needs two projects or more, so that each can be scored with settings from the others");
    }
    return panels;
  }
}
