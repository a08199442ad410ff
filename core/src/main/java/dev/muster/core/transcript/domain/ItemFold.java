package dev.muster.core.transcript.domain;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.text.internal.Rope;
import dev.muster.core.transcript.domain.TranscriptItem.AgentText;
import dev.muster.core.transcript.domain.TranscriptItem.Notice;
import dev.muster.core.transcript.domain.TranscriptItem.Question;
import dev.muster.core.transcript.domain.TranscriptItem.ToolCard;
import dev.muster.core.transcript.domain.TranscriptItem.ToolCard.Status;
import dev.muster.core.transcript.domain.TranscriptItem.TurnEnd;
import dev.muster.core.transcript.domain.TranscriptItem.UserMessage;
import dev.muster.core.turn.domain.Message;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.TurnOutcome;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Folds the events of a conversation into items.
 *
 * @param open the index of each item that a later event of the running turn may change, by the id
 *     of its call, request or question
 */
record ItemFold(ChunkedList<TranscriptItem> items, Map<String, Integer> open) {
  static final ItemFold EMPTY = new ItemFold(new ChunkedList<>(), Map.of());

  private static final String CALL = "call ";
  private static final String REQUEST = "request ";
  private static final String QUESTION = "question ";
  private static final String SUMMARISED = "the agent goes on from a summary of the conversation";
  private static final int LIVE_OUTPUT = 20_000;

  /** The running turn is the one before the event. */
  ItemFold apply(SessionEvent event, Optional<String> running) {
    if (event instanceof SessionEvent.TextStreamed e) {
      return streamed(e.turn(), false, e.text());
    } else if (event instanceof SessionEvent.ReasoningStreamed e) {
      return streamed(e.turn(), true, e.text());
    } else if (event instanceof SessionEvent.TurnStarted e) {
      Optional<String> notice = e.prompt().notice();
      return plus(
          notice.isPresent()
              ? new Notice(e.turn(), notice.get())
              : new UserMessage(e.turn(), e.prompt()));
    } else if (event instanceof SessionEvent.TurnEnded e) {
      return running.equals(Optional.of(e.turn())) ? ended(e) : endedUnstarted(e);
    } else if (event instanceof SessionEvent.ToolStarted e) {
      return announced(e.turn(), e.call());
    } else if (event instanceof SessionEvent.ToolUpdated e) {
      return announced(e.turn(), e.call());
    } else if (event instanceof SessionEvent.ToolOutputStreamed e) {
      return changeCard(CALL + e.callId(), card -> printed(card, e.text()));
    } else if (event instanceof SessionEvent.ToolEnded e) {
      return changeCard(CALL + e.callId(), card -> finished(card, e)).close(CALL + e.callId());
    } else if (event instanceof SessionEvent.PermissionRequested e) {
      return requested(e);
    } else if (event instanceof SessionEvent.PermissionAllowed e) {
      return answered(e.requestId(), card -> with(card, Status.RUNNING, card.output()));
    } else if (event instanceof SessionEvent.PermissionDenied e) {
      return answered(e.requestId(), card -> with(card, Status.DENIED, e.denial().reason()));
    } else if (event instanceof SessionEvent.QuestionAsked e) {
      return plusOpen(
          QUESTION + e.requestId(), new Question(e.turn(), e.question(), true, Optional.empty()));
    } else if (event instanceof SessionEvent.QuestionAnswered e) {
      return change(
              QUESTION + e.requestId(),
              asked -> new Question(e.turn(), ((Question) asked).question(), false, e.answer()))
          .close(QUESTION + e.requestId());
    } else if (event instanceof SessionEvent.Inherited e) {
      return inherited(e.message());
    }
    return notice(event).map(this::plus).orElse(this);
  }

  private static Optional<Notice> notice(SessionEvent event) {
    if (event instanceof SessionEvent.Noticed e) {
      return Optional.of(new Notice(e.turn(), e.notice()));
    } else if (event instanceof SessionEvent.NoticeTold e) {
      return Optional.of(new Notice(e.turn(), e.text()));
    } else if (event instanceof SessionEvent.RetryScheduled e) {
      return Optional.of(
          new Notice(
              e.turn(),
              "the answer starts again in " + Excerpts.duration(e.delay()) + ": " + e.reason()));
    } else if (event instanceof SessionEvent.ChangesTakenBack e) {
      return Optional.of(
          new Notice(
              e.turn(),
              "the turn may not edit, so its changes were taken back: "
                  + Excerpts.some(e.files().paths())));
    }
    return event instanceof SessionEvent.Compacted e
        ? Optional.of(new Notice(e.turn(), SUMMARISED))
        : Optional.empty();
  }

  private ItemFold streamed(String turn, boolean reasoning, String piece) {
    int last = items.size() - 1;
    return last >= 0
            && items.get(last) instanceof AgentText text
            && text.turn().equals(turn)
            && text.isReasoning() == reasoning
        ? new ItemFold(items.with(last, text.plus(piece)), open)
        : plus(new AgentText(turn, reasoning, Rope.valueOf(piece)));
  }

  private ItemFold ended(SessionEvent.TurnEnded end) {
    ItemFold settled = this;
    for (String id : open.keySet()) {
      settled = settled.change(id, ItemFold::leftOpen);
    }
    return new ItemFold(
        settled.items.plus(new TurnEnd(end.turn(), end.outcome(), end.reason())), Map.of());
  }

  private static TranscriptItem leftOpen(TranscriptItem item) {
    if (item instanceof Question asked) {
      return new Question(asked.turn(), asked.question(), false, Optional.empty());
    }
    ToolCard card = (ToolCard) item;
    return card.status() == Status.ASKING || card.status() == Status.RUNNING
        ? with(card, Status.UNFINISHED, card.output())
        : card;
  }

  /** A prompt that was withdrawn leaves no trace. */
  private ItemFold endedUnstarted(SessionEvent.TurnEnded end) {
    return end.outcome() == TurnOutcome.ABORTED
        ? this
        : plus(new Notice("", "a prompt was not sent: " + end.reason()));
  }

  /** Some agents ask before they announce a call, and some after. Either way it has one card. */
  private ItemFold announced(String turn, ToolCall call) {
    return open.containsKey(CALL + call.id())
        ? changeCard(
            CALL + call.id(),
            card -> new ToolCard(turn, merged(card.call(), call), card.status(), card.output()))
        : plusOpen(CALL + call.id(), new ToolCard(turn, call, Status.RUNNING, ""));
  }

  /** Often only the request has the diff. */
  private static ToolCall merged(ToolCall earlier, ToolCall later) {
    ToolCall call = later.diffs().isEmpty() ? later.withDiffs(earlier.diffs()) : later;
    call = call.paths().isEmpty() ? call.withPaths(earlier.paths()) : call;
    call = call.locations().isEmpty() ? call.withLocations(earlier.locations()) : call;
    return call.input().isEmpty() ? call.withInput(earlier.input()) : call;
  }

  private ItemFold requested(SessionEvent.PermissionRequested request) {
    String id = CALL + request.call().id();
    Integer known = open.get(id);
    // A denied call that was never announced has no end, and its id may come again.
    boolean again = known != null && ((ToolCard) items.get(known)).status() == Status.DENIED;
    ItemFold asking =
        (again ? close(id) : this)
            .announced(request.turn(), request.call())
            .changeCard(id, card -> with(card, Status.ASKING, card.output()));
    int index = known == null || again ? items.size() : known;
    return new ItemFold(
        asking.items, Immutable.with(asking.open, REQUEST + request.requestId(), index));
  }

  private ItemFold answered(String request, UnaryOperator<ToolCard> answer) {
    return changeCard(
            REQUEST + request, card -> card.status() == Status.ASKING ? answer.apply(card) : card)
        .close(REQUEST + request);
  }

  private static ToolCard printed(ToolCard card, String piece) {
    String all = card.output() + piece;
    int from = Math.max(0, all.length() - LIVE_OUTPUT);
    boolean splitsPair = from > 0 && Character.isLowSurrogate(all.charAt(from));
    return with(card, card.status(), all.substring(splitsPair ? from + 1 : from));
  }

  /** An agent reports a denied call as failed. One that it made anyway must not look denied. */
  private static ToolCard finished(ToolCard card, SessionEvent.ToolEnded end) {
    return card.status() == Status.DENIED && !end.succeeded()
        ? card
        : with(card, end.succeeded() ? Status.SUCCEEDED : Status.FAILED, end.output());
  }

  private static ToolCard with(ToolCard card, Status status, String output) {
    return new ToolCard(card.turn(), card.call(), status, output);
  }

  /** A fork has only the words of its past, which are too little for a tool card. */
  private ItemFold inherited(Message message) {
    String turn = message.turn();
    String text = message.text();
    return switch (message.role()) {
      case USER -> text.isBlank() ? this : plus(new UserMessage(turn, Prompt.of(text)));
      case AGENT, REASONING -> streamed(turn, message.role() == Message.Role.REASONING, text);
      case TOOL, TOOL_RESULT, NOTICE -> plus(new Notice(turn, text));
      case SUMMARY -> plus(new Notice(turn, SUMMARISED));
    };
  }

  private ItemFold plus(TranscriptItem item) {
    return new ItemFold(items.plus(item), open);
  }

  private ItemFold plusOpen(String id, TranscriptItem item) {
    return new ItemFold(items.plus(item), Immutable.with(open, id, items.size()));
  }

  private ItemFold close(String id) {
    return new ItemFold(items, Immutable.without(open, id));
  }

  private ItemFold changeCard(String id, UnaryOperator<ToolCard> change) {
    return change(id, item -> change.apply((ToolCard) item));
  }

  private ItemFold change(String id, UnaryOperator<TranscriptItem> change) {
    Integer index = open.get(id);
    return index == null
        ? this
        : new ItemFold(items.with(index, change.apply(items.get(index))), open);
  }
}
