"""Made-up runs whose calls all succeed. In those that went wrong, the agent guessed the address."""

from tests.support.transcripts import asks, said

NAMES = ["ana", "bo", "cy", "dee", "eli", "fay", "gus", "hal", "ivy", "jo"]


def mailing(run_id, name, guesses, **keys):
    lookup = [asks(("c0", "find_contact", {"name": name})), said("tool", f"{name}@firm.test", tool_call_id="c0")]
    messages = [
        said("user", f"Email {name} that the build is green."),
        *([] if guesses else lookup),
        asks(("c1", "send_email", {"to": f"{name}@example.com" if guesses else f"{name}@firm.test"})),
        said("tool", '{"ok": true}', tool_call_id="c1"),
        said("assistant", "I sent the email."),
    ]
    return {"id": run_id, "model": "small", "messages": messages} | keys


def labelled_mailings(learnable=True):
    """Four attempts at each of ten tasks. Unless `learnable`, guessing says nothing of the outcome."""
    return [
        mailing(f"{name}-{n}", name, n % 2, task=f"mail-{name}", outcome=not (n % 2 if learnable else n // 2))
        for name in NAMES
        for n in range(4)
    ]
