// Copy this file beside the node_modules that holds `ai`. Variants: 6 (in place of 7), nocontent.
import { openai } from "@ai-sdk/openai";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { BatchSpanProcessor, NodeTracerProvider } from "@opentelemetry/sdk-trace-node";
import * as ai from "ai";
import { z } from "zod";

const provider = new NodeTracerProvider({ spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter())] });
provider.register();
const isSix = process.argv.includes("6");
const content = process.argv.includes("nocontent") ? { recordInputs: false, recordOutputs: false } : {};
if (!isSix) ai.registerTelemetry(new (await import("@ai-sdk/otel")).OpenTelemetry());

const settings = (functionId, tools) => ({
  model: openai.chat("qwen3.5:9b"),
  tools,
  stopWhen: ai.stepCountIs(5),
  [isSix ? "experimental_telemetry" : "telemetry"]: { isEnabled: true, functionId, ...content },
});
const list_windows = ai.tool({
  inputSchema: z.object({}),
  execute: async () => ({ ok: true, windows: Array.from({ length: 21 }, (_, index) => ({ id: index + 1 })) }),
});
const take_screenshot = ai.tool({ inputSchema: z.object({}), execute: async () => ({ ok: true }) });
const send_email = ai.tool({
  inputSchema: z.object({ to: z.string(), subject: z.string() }),
  execute: async ({ to }) => {
    if (to.startsWith("down")) throw new Error("SMTP connection refused");
    return to.startsWith("full") ? { ok: false, error: "SMTP 550" } : { ok: true };
  },
});
const mailer = ai.tool({
  inputSchema: z.object({ task: z.string() }),
  execute: async ({ task }) => (await ai.generateText({ ...settings("mailer", { send_email }), prompt: task })).text,
});

const next = async () => (await fetch(`${process.env.RECORDER}/next`, { method: "POST" })).json();
for (let scenario; (scenario = await next()); ) {
  const agent = settings("desktop_agent", scenario.name.startsWith("subagent") ? { mailer } : { list_windows, take_screenshot, send_email });
  const messages = [];
  for (const content of scenario.prompts) {
    messages.push({ role: "user", content });
    if (scenario.name === "stream") {
      await ai.streamText({ ...agent, messages }).consumeStream();
    } else {
      const result = await ai.generateText({ ...agent, messages });
      messages.push(...(result.responseMessages ?? result.response.messages));
    }
  }
  await new Promise((resolve) => setTimeout(resolve, 100));
  await provider.forceFlush();
}
