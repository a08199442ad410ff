package dev.muster.checkpoint.rewind.domain;

import static dev.muster.checkpoint.rewind.domain.InMemoryFolder.FOLDER;
import static dev.muster.checkpoint.snapshot.domain.PathContent.ABSENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.muster.checkpoint.snapshot.domain.PathChange;
import dev.muster.checkpoint.snapshot.domain.PathContent;
import dev.muster.checkpoint.snapshot.domain.PathContent.Kind;
import dev.muster.checkpoint.snapshot.domain.Uncovered;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** What a rewind takes back, keeps, and calls a conflict. */
class RewindPlannerTest {
  private final InMemoryFolder tree = new InMemoryFolder();

  @Test
  void editsAndDeletionsAreRestoredAndNewFilesDeleted() {
    tree.user("edited", "old\n").user("removed", "here\n").user("mine", "1");
    tree.agent("edited", "new\n").agent("removed", ABSENT).agent("made", "x\n").user("mine", "2");

    assertThat(changes()).containsExactly("RESTORE edited", "DELETE made", "RESTORE removed");
    assertThat(tree.plan().changes().get(0).diff().text()).contains("-new\n+old\n");
    assertThat(tree.plan().conflicts()).isEmpty();
    assertThat(tree.plan().notices()).isEmpty();
    assertThat(tree.rewound()).containsEntry("mine", tree.file("2"));
  }

  @Test
  void theUsersLinesStayWhereTheyAreApartFromTheAgents() {
    tree.user("f", "a\nb\nc\n").agent("f", "A\nb\nc\n").user("f", "A\nb\nC\n");

    assertThat(changes()).containsExactly("MERGE f");
    assertThat(tree.plan().conflicts()).isEmpty();
    assertThat(tree.rewound()).containsExactly(entry("f", tree.file("a\nb\nC\n")));
  }

  @Test
  void theUsersLinesBetweenTwoTurnsStay() {
    tree.user("f", "a\nb\nc\n").agent("f", "A\nb\nc\n").user("f", "A\nb\nC\n");
    tree.agent("f", "AA\nb\nC\n");

    assertThat(tree.rewound()).containsExactly(entry("f", tree.file("a\nb\nC\n")));
  }

  @Test
  void touchingLinesBinariesAndRemovalsConflictAndForceRestoresThem() {
    tree.user("text", "a\nb\n").agent("text", "A\nb\n").user("text", "A\nB\n");
    tree.user("binary", "\0a").agent("binary", "\0b").user("binary", "\0c");
    tree.user("removed", "a").agent("removed", "b").user("removed", ABSENT);
    tree.agent("new", "a").user("new", "b");

    assertThat(tree.plan().conflicts()).containsExactly("binary", "new", "removed", "text");
    assertThat(tree.rewound())
        .containsExactly(
            entry("binary", tree.file("\0a")),
            entry("removed", tree.file("a")),
            entry("text", tree.file("a\nb\n")));
  }

  @Test
  void whatTheUserHasAlreadyPutBackNeedsNothing() {
    tree.user("f", "a").agent("f", "b").user("f", "a").agent("g", "b").user("g", ABSENT);

    assertThat(changes()).isEmpty();
    assertThat(tree.plan().conflicts()).isEmpty();
  }

  @Test
  void editsThatCancelOutAreNotInTheUsersWay() {
    tree.user("f", "a").agent("f", "b").agent("f", "a").user("f", "c");

    assertThat(changes()).isEmpty();
    assertThat(tree.plan().conflicts()).isEmpty();
  }

  @Test
  void modeAndContentAreTakenBackSeparatelyEvenInABinary() {
    tree.user("f", "\0a").agent("f", "\0b").user("f", tree.file("\0b", 0755));
    tree.user("g", "\0a").agent("g", tree.file("\0a", 0755)).user("g", tree.file("\0b", 0755));

    assertThat(tree.plan().conflicts()).isEmpty();
    assertThat(tree.rewound())
        .containsExactly(entry("f", tree.file("\0a", 0755)), entry("g", tree.file("\0b")));
  }

  @Test
  void aChangeThatMayBeTheUsersIsAConflictUnlessItIsGoneAlready() {
    tree.user("f", "a").by(Edit.Origin.UNKNOWN, "f", tree.file("b"));
    tree.user("g", "a").by(Edit.Origin.UNKNOWN, "g", tree.file("b")).user("g", "a");

    assertThat(tree.plan().conflicts()).containsExactly("f");
  }

  @Test
  void whatAForcedRewindOverwroteIsNoLongerInTheWay() {
    tree.user("f", "a").agent("f", "b").user("f", "mine").agent("f", "c");
    tree.by(Edit.Origin.REWIND, "f", tree.file("b"));
    tree.user("g", "a").agent("g", "b").user("g", "mine");
    tree.by(Edit.Origin.REWIND, "g", tree.file("a")).agent("g", "d");

    assertThat(tree.plan().conflicts()).isEmpty();
    assertThat(tree.rewound())
        .containsExactly(entry("f", tree.file("a")), entry("g", tree.file("a")));
  }

  @Test
  void whatATurnOverwroteIsStillTheUsers() {
    tree.user("f", "a").agent("f", "b").user("f", "mine").agent("f", "b");

    assertThat(tree.plan().conflicts()).containsExactly("f");
  }

  @Test
  void aNewFolderGoesWithItsFilesButStaysForTheUsers() {
    tree.agent("d", FOLDER).agent("d/f", "a");
    tree.agent("e", FOLDER).agent("e/f", "a").user("e/mine", "b");

    assertThat(changes()).containsExactly("DELETE d/f", "DELETE e/f");
    assertThat(tree.plan().conflicts()).isEmpty();
    assertThat(tree.rewound()).containsOnlyKeys("e", "e/mine");
  }

  @Test
  void theUsersOwnChangesToFoldersStand() {
    PathContent open = PathContent.folder(0777);
    tree.user("remade", FOLDER).agent("remade", ABSENT).user("remade", open);
    tree.user("removed", FOLDER).agent("removed", open).user("removed", ABSENT);
    tree.agent("new", FOLDER).user("new", open);

    assertThat(tree.plan().conflicts()).isEmpty();
    assertThat(tree.rewound()).containsExactly(entry("remade", open));
  }

  @Test
  void aFileReturnsOverAFolderOfTheUsersFilesOnlyByForce() {
    tree.user("p", "a").agent("p", FOLDER).user("p/mine", "b");

    assertThat(tree.plan().conflicts()).containsExactly("p");
    assertThat(tree.rewound()).containsExactly(entry("p", tree.file("a")));
  }

  @Test
  void aFolderThatHoldsARepositoryIsNeverReplaced() {
    tree.user("p", "a").agent("p", FOLDER).user("p/.git", PathContent.of(Kind.GIT));

    assertThat(changes()).isEmpty();
    assertThat(tree.plan().uncovered()).containsExactly(new Uncovered("p", Kind.GIT));
  }

  @Test
  void aFileThatReturnsGetsFoldersAboveIt() {
    tree.user("d", FOLDER).user("d/e", FOLDER).user("d/e/f", "a").agent("d/e/f", ABSENT);
    tree.user("d/e", ABSENT).user("d", ABSENT);

    assertThat(tree.plan().conflicts()).isEmpty();
    assertThat(tree.rewound())
        .containsExactly(
            entry("d", PathContent.folder(0755)),
            entry("d/e", PathContent.folder(0755)),
            entry("d/e/f", tree.file("a")));
  }

  @Test
  void nothingIsWrittenThroughALinkThatTookAFoldersPlace() {
    tree.user("d", FOLDER).user("d/f", "a").agent("d/f", ABSENT);
    tree.user("d", new PathContent(Kind.LINK, 0, tree.keep("../elsewhere")));

    assertThat(tree.plan().conflicts()).containsExactly("d");
    assertThat(changes()).containsExactly("RESTORE d", "RESTORE d/f");
    assertThat(tree.rewound().get("d").isFolder()).isTrue();
  }

  @Test
  void whereAFileAndAFolderBothWantOneNameTheFileHasIt() {
    tree.user("p", "a").agent("p", FOLDER).user("p/q", FOLDER).user("p/q/f", "b");
    tree.agent("p/q/f", ABSENT).user("p/q", ABSENT).user("p", ABSENT);

    assertThat(tree.plan().conflicts()).contains("p");
    assertThat(tree.rewound()).containsExactly(entry("p", tree.file("a")));
  }

  @Test
  void oneFileOrFolderCanBeRestoredAlone() {
    tree.user("d", FOLDER).agent("d/f", "a").agent("dd", "b");
    tree.user("d/big", PathContent.of(Kind.TOO_LARGE)).user("pipe", PathContent.of(Kind.SPECIAL));

    RewindPlan plan =
        tree.plan(
            new RewindPlan.Target("turn-1", "/work", RewindScope.CODE, Optional.of("d"), false),
            Optional.empty());

    assertThat(plan.changes()).extracting(RewindPlan.PlannedChange::path).containsExactly("d/f");
    assertThat(plan.uncovered()).containsExactly(new Uncovered("d/big", Kind.TOO_LARGE));
  }

  @Test
  void whatWasNotCapturedThenOrNowIsNamedByItsTopAndLeftAlone() {
    tree.user("grew", "a").agent("grew", PathContent.of(Kind.TOO_LARGE));
    tree.user("shrank", PathContent.of(Kind.TOO_LARGE)).agent("shrank", "a");
    tree.user("out", PathContent.of(Kind.IGNORED)).user("out/x", PathContent.of(Kind.IGNORED));
    tree.agent("locked", PathContent.of(Kind.UNREADABLE));

    assertThat(changes()).isEmpty();
    assertThat(tree.plan().notices()).isEmpty();
    assertThat(tree.plan().uncovered())
        .containsExactly(
            new Uncovered("grew", Kind.TOO_LARGE),
            new Uncovered("locked", Kind.UNREADABLE),
            new Uncovered("out", Kind.IGNORED),
            new Uncovered("shrank", Kind.TOO_LARGE));
  }

  @Test
  void aFileThatGrewTooLargeAndWasDeletedReturns() {
    tree.user("f", "a").agent("f", PathContent.of(Kind.TOO_LARGE)).user("f", ABSENT);

    assertThat(tree.plan().conflicts()).isEmpty();
    assertThat(changes()).containsExactly("RESTORE f");
  }

  @Test
  void overwritingWhatCannotBeReadIsRefused() {
    tree.user("f", "a").agent("f", PathContent.of(Kind.UNREADABLE)).agent("g", "b");

    assertThat(tree.plan().refusal().orElseThrow()).startsWith("f cannot be read");
    assertThat(changes()).isEmpty();
  }

  @Test
  void aLostUncoveredFileGetsANotice() {
    tree.user(".env", PathContent.of(Kind.IGNORED)).agent(".env", ABSENT);
    tree.user("f", "a").agent("f", "b");
    assertThat(tree.plan().notices())
        .containsExactly("never captured, now gone, and so not brought back: .env");
  }

  @Test
  void removalsComeFirstFromTheDeepestAndAnEditIsOneAct() {
    PathContent a = tree.file("a");
    PathChange edit = new PathChange("b", a, tree.file("b"));
    PathChange creation = new PathChange("A", ABSENT, a);
    PathChange removal = new PathChange("d/f", a, ABSENT);

    assertThat(
            RewindMachine.steps(List.of(removal, edit, new PathChange("d", FOLDER, a), creation)))
        .containsExactly(
            removal,
            new PathChange("d", FOLDER, ABSENT),
            creation,
            edit,
            new PathChange("d", ABSENT, a));
  }

  @Test
  void eachScopeCoversWhatItIsNamedFor() {
    assertThat(RewindScope.values())
        .filteredOn(RewindScope::hasCode)
        .containsExactly(RewindScope.CODE, RewindScope.BOTH);
    assertThat(RewindScope.values())
        .filteredOn(RewindScope::hasConversation)
        .containsExactly(RewindScope.CONVERSATION, RewindScope.BOTH);
  }

  private List<String> changes() {
    return tree.plan().changes().stream().map(c -> c.action() + " " + c.path()).toList();
  }
}
