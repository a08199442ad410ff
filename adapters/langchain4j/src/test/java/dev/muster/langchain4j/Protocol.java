package dev.muster.langchain4j;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The two protocols. Every answer costs 100 tokens in, 30 of them cached, and 7 out. */
enum Protocol {
  OPEN_AI {
    @Override
    String whole(Reply reply) {
      Map<String, Object> message = content(reply, reply.text());
      message.put("tool_calls", toolCalls(reply));
      return json(
          Map.of(
              "choices",
              List.of(Map.of("message", message, "finish_reason", stop(reply))),
              "usage",
              usage()));
    }

    @Override
    List<String> text(Reply reply) {
      return reply.pieces().stream()
          .map(piece -> chunk(Map.of("delta", content(reply, piece))))
          .toList();
    }

    @Override
    List<String> rest(Reply reply) {
      return List.of(
          chunk(Map.of("delta", Map.of("tool_calls", toolCalls(reply)))),
          chunk(Map.of("delta", Map.of(), "finish_reason", stop(reply))),
          "data: " + json(Map.of("choices", List.of(), "usage", usage())) + "\n\n",
          "data: [DONE]\n\n");
    }

    private Map<String, Object> content(Reply reply, String text) {
      return new HashMap<>(Map.of(reply.stop().equals("refusal") ? "refusal" : "content", text));
    }

    private String stop(Reply reply) {
      return reply.stop().equals("refusal") ? "stop" : reply.stop();
    }

    private Object usage() {
      return Map.of(
          "prompt_tokens",
          100,
          "completion_tokens",
          7,
          "prompt_tokens_details",
          Map.of("cached_tokens", 30));
    }

    private String chunk(Object choice) {
      return "data: " + json(Map.of("choices", List.of(choice))) + "\n\n";
    }

    private List<Object> toolCalls(Reply reply) {
      List<Object> calls = new ArrayList<>();
      for (Reply.Use use : reply.uses()) {
        Object function = Map.of("name", use.name(), "arguments", use.arguments());
        calls.add(
            Map.of(
                "index",
                calls.size(),
                "id",
                "u" + calls.size(),
                "type",
                "function",
                "function",
                function));
      }
      return calls;
    }
  },

  ANTHROPIC {
    @Override
    String whole(Reply reply) {
      List<Object> blocks = new ArrayList<>(List.of(Map.of("type", "text", "text", reply.text())));
      reply
          .uses()
          .forEach(use -> blocks.add(toolUse(blocks.size(), use.name(), parse(use.arguments()))));
      if (!reply.thought().isEmpty()) {
        blocks.add(
            0, Map.of("type", "thinking", "thinking", reply.thought(), "signature", "signed"));
      }
      return json(Map.of("content", blocks, "stop_reason", stop(reply), "usage", usage()));
    }

    @Override
    List<String> text(Reply reply) {
      List<String> events = new ArrayList<>();
      events.add(event("message_start", Map.of("message", Map.of("usage", usage()))));
      if (!reply.thought().isEmpty()) {
        events.add(block("start", 0, "content_block", Map.of("type", "thinking", "thinking", "")));
        events.add(
            block(
                "delta",
                0,
                "delta",
                Map.of("type", "thinking_delta", "thinking", reply.thought())));
        events.add(
            block("delta", 0, "delta", Map.of("type", "signature_delta", "signature", "signed")));
        events.add(event("content_block_stop", Map.of("index", 0)));
      }
      events.add(block("start", 0, "content_block", Map.of("type", "text", "text", "")));
      for (String piece : reply.pieces()) {
        events.add(block("delta", 0, "delta", Map.of("type", "text_delta", "text", piece)));
      }
      return events;
    }

    @Override
    List<String> rest(Reply reply) {
      List<String> events =
          new ArrayList<>(List.of(event("content_block_stop", Map.of("index", 0))));
      for (int i = 1; i <= reply.uses().size(); i++) {
        Reply.Use use = reply.uses().get(i - 1);
        events.add(block("start", i, "content_block", toolUse(i, use.name(), Map.of())));
        events.add(
            block(
                "delta",
                i,
                "delta",
                Map.of("type", "input_json_delta", "partial_json", use.arguments())));
        events.add(event("content_block_stop", Map.of("index", i)));
      }
      events.add(event("message_delta", Map.of("delta", Map.of("stop_reason", stop(reply)))));
      events.add(event("message_stop", Map.of()));
      return events;
    }

    private String block(String phase, int index, String field, Object value) {
      return event("content_block_" + phase, Map.of("index", index, field, value));
    }

    private Object toolUse(int number, String name, Object input) {
      return Map.of("type", "tool_use", "id", "u" + number, "name", name, "input", input);
    }

    private Object usage() {
      return Map.of(
          "input_tokens",
          60,
          "cache_creation_input_tokens",
          10,
          "cache_read_input_tokens",
          30,
          "output_tokens",
          7);
    }

    private String stop(Reply reply) {
      return Map.of(
              "stop",
              "end_turn",
              "length",
              "max_tokens",
              "tool_calls",
              "tool_use",
              "content_filter",
              "refusal")
          .getOrDefault(reply.stop(), reply.stop());
    }
  };

  private static final ObjectMapper MAPPER = new ObjectMapper();

  abstract String whole(Reply reply);

  /** The events up to the end of the text. */
  abstract List<String> text(Reply reply);

  abstract List<String> rest(Reply reply);

  static String event(String name, Object data) {
    return "event: " + name + "\ndata: " + json(data) + "\n\n";
  }

  static String json(Object value) {
    return MAPPER.valueToTree(value).toString();
  }

  static JsonNode parse(String json) {
    try {
      return MAPPER.readTree(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
