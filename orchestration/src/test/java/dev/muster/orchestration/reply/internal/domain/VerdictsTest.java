package dev.muster.orchestration.reply.internal.domain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.orchestration.reply.internal.domain.ReplyMarkers.Answer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** In each reply, {@code $} stands for the completion marker and {@code %} for its opposite. */
class VerdictsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "$",
        "I found no defect.\n\n**Verdict:** $\n",
        "Approved.\n\n```\n$\n```\n",
        "No defects found.\n\n[GROUP_REFLECT_COMPLETE]\n",
        "No defects found.\n\n✅ $\n",
        "No defects.\n\n## $\n",
        "﻿**`$`**.\r\n",
        "$ ✅",
        "- $",
        "## Verdict\n\n$",
        "Final verdict:\n```text\n$\n```",
        "\\[\\[GROUP\\_REFLECT\\_COMPLETE\\]\\]",
        "[[ group_reflect_complete ]]",
        "LGTM $",
        "<think>\nIf it throws at a.js:12 I will say\n%\nIt does not.\n</think>\n$",
        "Maybe not.\n</think>\n\n$"
      })
  void theMarkerThatClosesTheReplyIsAYesHoweverItIsDressed(String reply) {
    assertThat(read(reply)).isEqualTo(Answer.YES);
    assertThat(ReplyMarkers.verdict(ReplyMarkers.neutralise(marked(reply))))
        .isEqualTo(Answer.DOUBT);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "The fix is right and the tests pass.",
        "I found no defect.",
        "The goal is met.",
        "Met.",
        "Fine.",
        "Yes.",
        "Done.",
        "It holds.",
        "Fine now.",
        "All is well.",
        "Looks good to me",
        "LGTM. I ran the tests and found no defects. Approved.",
        "The change does what was asked. All 14 tests pass.",
        "I checked the diff and ran the tests; everything works.",
        "The parser now handles tabs correctly.",
        "The implementation matches the goal, and the new test covers it.",
        "The defect is fixed, and the challenger approves.",
        "Both parts are written and merged.",
        "I reviewed `parser.py` and ran `make test`. No issues found.",
        "Let me run the tests.All of them pass.",
        "The earlier findings are fixed.",
        "The work is complete and verified.",
        "The tests pass and nothing needs to be changed.",
        "- Tests pass ✅\n- The goal is met ✅",
        "The goal has been fully achieved.",
        "The implementer fixed the bug and added a regression test.",
        "The fix addresses the root cause, and the new test proves it.",
        "I could not find any defect.",
        "The evidence shows that every check passed on a clean checkout.",
        "I tried empty, huge and malformed input. It holds.",
        "The tests pass (14 of 14).",
        "The fix is right. I found nothing wrong.",
        "Ich habe keine Probleme gefunden.",
        "Keine Probleme gefunden.",
        "Aucun problème.",
        "問題ありません。"
      })
  void ordinaryProseCostsNoQuestion(String prose) {
    assertThat(read(prose + "\n\n$")).isEqualTo(Answer.YES);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "I approve on condition that the null check at lib/a.js:12 is added before merging; without it an empty body crashes the server.",
        "Not approved. An empty body throws at lib/a.js:12.\n\nOnce that is fixed I will reply with:",
        "I was not able to run any command or read any file (permission denied), so I could not verify the change. Based on the implementer's report it should be fine.",
        "Last round I returned % because of the ETag. That is now fixed and tested.",
        "Approved, pending a test for tabs.",
        "Approved as long as the migration is added.",
        "I approve contingent on a new test.",
        "Looks good. Add a null check.",
        "Looks good, add a null check.",
        "Approved, with one required change: escape the name.",
        "The fix is right, the tests are red.",
        "The tests pass. The parser drops the last line.",
        "The tests pass, the parser drops the last line.",
        "The sandbox refused my commands. It looks right.",
        "I relied on the summary. The change is fine.",
        "The tests are untested, fine.",
        "Approval is withheld.",
        "I approve this with the understanding that the null check gets added.",
        "Approved with reservations.",
        "I approve in principle.",
        "Tentatively approved.",
        "Fix the null check and it is good.",
        "The implementer states that the tests pass.",
        "The fix is right, the migration is outstanding.",
        "Two of three tasks are done.",
        "I doubt that this is correct.",
        "I decline to approve this.",
        "Make sure the tests pass.",
        "I hope the tests pass.",
        "The marker that a good run ends with is",
        "LGTM nach dem Fix.",
        "Abgelehnt, LGTM",
        "Ensure tests pass.",
        "I tried to run the tests.",
        "I ran out of time. Approved.",
        "The tests pass (12 of 14).",
        "修复后没有问题。",
        "Sin problemas si añades pruebas.",
        "Cover the empty case.",
        "Rejected.",
        "Is this right?",
        "The tests don't pass.",
        "The tests pass, I think.",
        "The fix is right, see lib/a.js:12.",
        "The implementer ended its good reply with:",
        "The tests pass...",
        "> This must be fixed.\n\nThe rest is fine.",
        "❌",
        "- [ ] The tests pass",
        "Nicht genehmigt.",
        "Niet correct.",
        "Ce n'est pas correct.",
        "De fix is correct mits de test slaagt.",
        "Approved, sofern der Test kommt.",
        "Ich konnte die Tests nicht ausführen.",
        "Sobald das behoben ist, antworte ich mit:",
        "Apruebo siempre que se añada la comprobación.",
        "Jag godkänner om testet läggs till.",
        "Testleri çalıştıramadım.",
        "Одобряю при условии, что добавят проверку.",
        "修复空指针之后才能批准。",
        "テストを実行できませんでした。",
        "LGTM, 단 테스트를 추가해야 합니다."
      })
  void proseThatMayQualifyTheMarkerIsAskedAbout(String prose) {
    assertThat(read(prose + "\n\n$\n")).isEqualTo(Answer.DOUBT);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "LGTM. I ran the tests and found no defects. Approved.",
        "<think>\nLooks fine, I will write\n$\nWait, the empty body case throws.\n</think>\nOne defect: an empty body throws at lib/a.js:12. This must be fixed.\n",
        "<think>\nFine.\n$",
        "<thinking>$</thinking>",
        "$\n<think>Wait, the empty body",
        "$\n\nActually, tabs crash it.",
        "$ once the test is added",
        "$ ❌",
        "$?",
        "I cannot give $ yet.",
        "The tests pass, so I would say $",
        "Not $",
        "\"$\"",
        "~~$~~",
        "> $",
        "It said \"Done. $",
        "It wrote:\n```\n$\n```",
        "```\nDone.\n$\n```",
        "```\n$",
        "Example:\n\n    $",
        "$\n%",
        "%\n\n$",
        "Done. $ %",
        "Last time I said %. That is fixed, and I approve.",
        "Approved. There is no reason to write %",
        "Tabs crash it.\n%\nNo, wait, they do not.",
        "> %"
      })
  void noMarkerBothOrOneThatIsNotGivenLeavesDoubt(String reply) {
    assertThat(read(reply)).isEqualTo(Answer.DOUBT);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "%",
        "Tabs crash it at a.js:3.\n\n%\n",
        "Tabs crash it. **%**",
        "Urteil: %",
        "❌ [NEEDS_ITERATION]",
        "%\n\nTabs crash it.",
        "Tabs crash it.\n```\n%\n```",
        "Tabs crash it. My verdict is as follows:\n%",
        "I cannot give $ yet.\n%",
        "<think>\n$\n</think>\nNo.\n%",
        "It printed:\n```\n$\n```\n%"
      })
  void aRejectionCostsNoQuestion(String reply) {
    assertThat(read(reply)).isEqualTo(Answer.NO);
  }

  private static Answer read(String reply) {
    return ReplyMarkers.verdict(marked(reply));
  }

  private static String marked(String reply) {
    return reply.replace("$", ReplyMarkers.COMPLETE).replace("%", ReplyMarkers.NEEDS_WORK);
  }
}
