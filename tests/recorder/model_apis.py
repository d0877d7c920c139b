"""One scripted reply in the form of OpenAI's chat or Responses API, or of Anthropic's Messages API."""

import json
from uuid import uuid4

INPUT_TOKENS = 400
OUTPUT_TOKENS = 20


def answer(route, request, model, reply):
    """The content type and the body."""
    offered = json.dumps(request.get("tools", []))
    if "final_answer(" in json.dumps(request.get("messages", [])[:1]):
        reply = _as_code(reply)
    elif isinstance(reply, str) and '"final_answer"' in offered:
        reply = [("final_answer", {"answer": reply})]
    text, calls = (reply, []) if isinstance(reply, str) else (None, [(_id("call_"), *call) for call in reply])
    whole, events = ROUTES[route](model, text, calls)
    if not request.get("stream"):
        return "application/json", json.dumps(whole)
    names = [f"event: {event['type']}\n" if "type" in event else "" for event in events]
    stream = "".join(f"{name}data: {json.dumps(event)}\n\n" for name, event in zip(names, events, strict=True))
    return "text/event-stream", stream + ("data: [DONE]\n\n" if route == "completions" else "")


def _id(prefix):
    return prefix + uuid4().hex[:8]


def _as_code(reply):
    """For smolagents' CodeAgent."""
    if isinstance(reply, str):
        return f"Thought: I can answer.\n<code>\nfinal_answer({reply!r})\n</code>"
    lines = [f"print({tool}({', '.join(f'{k}={v!r}' for k, v in arguments.items())}))" for tool, arguments in reply]
    return "Thought: I will use a tool.\n<code>\n" + "\n".join(lines) + "\n</code>"


def _chat(model, text, calls):
    requests = [
        {"index": index, "id": call_id, "type": "function", "function": {"name": tool, "arguments": json.dumps(given)}}
        for index, (call_id, tool, given) in enumerate(calls)
    ]
    head = {"id": _id("chatcmpl-"), "created": 1, "model": model}
    usage = {
        "prompt_tokens": INPUT_TOKENS,
        "completion_tokens": OUTPUT_TOKENS,
        "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
    }
    reason = "tool_calls" if calls else "stop"
    message = {"role": "assistant", "content": text} | ({"tool_calls": requests} if calls else {})
    whole = head | {"object": "chat.completion", "choices": [{"index": 0, "message": message, "finish_reason": reason}]}
    deltas = [{"content": text[:9]}, {"content": text[9:]}] if text else [{"tool_calls": [each]} for each in requests]
    choices = [{"index": 0, "delta": {"role": "assistant"} | delta} for delta in deltas]
    choices.append({"index": 0, "delta": {}, "finish_reason": reason})
    chunk = head | {"object": "chat.completion.chunk"}
    events = [chunk | {"choices": [choice]} for choice in choices] + [chunk | {"choices": [], "usage": usage}]
    return whole | {"usage": usage}, events


def _responses(model, text, calls):
    output = [
        {"type": "function_call", "id": _id("fc_"), "call_id": call_id, "name": tool, "arguments": json.dumps(given)}
        for call_id, tool, given in calls
    ]
    if text:
        content = [{"type": "output_text", "text": text, "annotations": []}]
        output = [
            {"type": "message", "id": _id("msg_"), "role": "assistant", "status": "completed", "content": content}
        ]
    usage = {
        "input_tokens": INPUT_TOKENS,
        "output_tokens": OUTPUT_TOKENS,
        "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
        "input_tokens_details": {"cached_tokens": 0},
        "output_tokens_details": {"reasoning_tokens": 0},
    }
    whole = {"id": _id("resp_"), "object": "response", "created_at": 1, "status": "completed", "model": model}
    whole |= {"output": output, "usage": usage, "parallel_tool_calls": True, "tool_choice": "auto", "tools": []}
    return whole, [{"type": "response.completed", "sequence_number": 0, "response": whole}]


def _messages(model, text, calls):
    blocks = [{"type": "tool_use", "id": call_id, "name": tool, "input": given} for call_id, tool, given in calls]
    blocks = blocks or [{"type": "text", "text": text}]
    usage = {"input_tokens": INPUT_TOKENS - 100, "cache_read_input_tokens": 100, "output_tokens": OUTPUT_TOKENS}
    head = {"id": _id("msg_"), "type": "message", "role": "assistant", "model": model, "usage": usage}
    end = {"stop_reason": "tool_use" if calls else "end_turn", "stop_sequence": None}
    events = [{"type": "message_start", "message": head | {"content": []}}]
    for index, block in enumerate(blocks):
        if calls:
            start, delta = (
                block | {"input": {}},
                {"type": "input_json_delta", "partial_json": json.dumps(block["input"])},
            )
        else:
            start, delta = block | {"text": ""}, {"type": "text_delta", "text": text}
        events += [
            {"type": "content_block_start", "index": index, "content_block": start},
            {"type": "content_block_delta", "index": index, "delta": delta},
            {"type": "content_block_stop", "index": index},
        ]
    events += [{"type": "message_delta", "delta": end, "usage": usage}, {"type": "message_stop"}]
    return head | end | {"content": blocks}, events


ROUTES = {"completions": _chat, "responses": _responses, "messages": _messages}
