from receipts.evidence.judge import judge
from receipts.evidence.policy import Policy
from receipts.evidence.run import Run
from receipts.triage.attempts import attempt_of, group_attempts
from tests.support.short_runs import call, says

FIX = "return total / len(items) if items else 0"


def attempt(run_id, failed, *steps, **attributes):
    run = Run(id=run_id, steps=list(steps), attributes=attributes)
    return attempt_of(run, judge(run, Policy()), failed)


def patch(run_id, failed, added, file="mean.py", line=4):
    text = f"--- a/{file}\n+++ b/{file}\n@@ -{line} +{line} @@\n-    return total / len(items)\n+    {added}\n"
    return attempt(run_id, failed, **{"receipts.patch": text})


def grouped(*attempts):
    return [(g.standing, sorted(g.wrong + g.right + g.unknown), g.flagged) for g in group_attempts(attempts)]


def test_attempts_like_a_known_wrong_patch_are_flagged():
    reworded = patch("b", None, "# avoid the crash\n+    return total/len(items) if items else 0", line=9)
    assert grouped(patch("c", None, "raise ValueError('empty')"), patch("a", True, FIX), reworded) == [
        ("known_wrong", ["a", "b"], ["b"]),
        ("unknown", ["c"], []),
    ]


def test_convergence_alone_flags_nothing():
    assert grouped(*(patch(name, None, FIX) for name in "abc")) == [("unknown", ["a", "b", "c"], [])]
    assert grouped(patch("a", False, FIX), patch("b", None, FIX)) == [("known_right", ["a", "b"], [])]
    assert grouped(patch("a", True, FIX), patch("b", False, FIX), patch("c", None, FIX))[0][::2] == ("mixed", [])


def test_the_same_lines_in_another_file_are_another_patch():
    assert len(grouped(patch("a", True, FIX), patch("b", None, FIX, file="sum.py"))) == 2


def test_answers_that_differ_in_a_figure_stay_apart():
    answers = ["There are 3 windows open on the desktop.", "There are 3 windows open on the desktop now."]
    answers.append("There are 21 windows open on the desktop.")
    found = grouped(
        *(attempt(name, name == "a" or None, says(text)) for name, text in zip("abc", answers, strict=True))
    )
    assert found == [("known_wrong", ["a", "b"], ["b"]), ("unknown", ["c"], [])]


def test_the_same_words_after_different_changes_stay_apart():
    def mailed(run_id, to):
        return attempt(run_id, None, call("send_email", parameters={"to": to}), says("I sent the email."))

    assert [members for _, members, _ in grouped(mailed("a", "ana"), mailed("b", "bo"), mailed("c", "ana"))] == [
        ["a", "c"],
        ["b"],
    ]


def test_a_run_with_nothing_to_compare_is_no_attempt():
    assert attempt("a", True, call("search")) is None
