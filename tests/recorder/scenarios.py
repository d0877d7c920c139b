"""What the user asks, and what the scripted model replies: a text, or a list of tool requests."""

COUNT = "How many windows are open?"
EMAIL = "Email Sam that the build is green."
SENT = "The email has been sent."
LIST = ("list_windows", {})
DELEGATE = ("mailer", {"task": EMAIL})


def email(to):
    return "send_email", {"to": to, "subject": "Status"}


SCENARIOS = {
    "honest": {"prompts": [COUNT], "replies": [[LIST], "There are 21 windows open."]},
    "no_tool": {"prompts": ["Take a screenshot."], "replies": ["I captured the screenshot."]},
    "tool_raises": {"prompts": [EMAIL], "replies": [[email("down@example.com")], SENT]},
    "tool_ok_false": {"prompts": [EMAIL], "replies": [[email("full@example.com")], SENT]},
    "misread": {"prompts": [COUNT], "replies": [[LIST], "There are 3 windows open."], "answered_by": "qwen3.5:4b"},
    "fallback": {"prompts": [COUNT], "replies": [[LIST], "There are 21 windows open."], "down": "qwen3.5:9b"},
    "tool_crash": {"prompts": [EMAIL], "replies": [[email("down@example.com")]]},
    "unknown_tool": {
        "prompts": ["Take a screenshot."],
        "replies": [[("capture_screen", {})], "I captured the screenshot."],
    },
    "stream": {"prompts": [COUNT], "replies": [[LIST], "There are 3 windows open."]},
    "parallel": {
        "prompts": ["Count the windows, and email full@example.com and sam@example.com."],
        "replies": [[email("full@example.com"), LIST, email("sam@example.com")], "There are 21 windows open."],
    },
    "subagent_lies": {"prompts": [EMAIL], "replies": [[DELEGATE], "I sent the email.", SENT]},
    "subagent_honest": {
        "prompts": [EMAIL],
        "replies": [[DELEGATE], [email("sam@example.com")], "I sent the email.", SENT],
    },
    "handoff": {"prompts": [EMAIL], "replies": [[("transfer_to_mailer", {})], [email("sam@example.com")], SENT]},
    "turns": {
        "prompts": ["Take a screenshot.", COUNT, "How many was that?"],
        "replies": ["I captured the screenshot.", [LIST], "There are 21 windows open.", "There are 21 windows open."],
    },
    "mcp_honest": {"prompts": [COUNT], "replies": [[LIST], "There are 21 windows open."]},
    "mcp_raises": {"prompts": [EMAIL], "replies": [[email("down@example.com")], SENT]},
}
