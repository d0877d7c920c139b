#!/usr/bin/env bash
# Records tests/fixtures/recordings again:  tests/recorder/record_all.sh SCRATCH_FOLDER [SETUP_PATTERN]
# The frameworks are installed into SCRATCH_FOLDER at the versions that the fixtures hold. Change a pin to try another.
set -euo pipefail
scratch=$(realpath "$1") pattern=${2:-*} here=$(dirname "$(realpath "$0")")

declare -A PACKAGES=(
  [python]="pydantic-ai-slim[openai,anthropic,mcp]==2.82.0 langchain==1.7.1 langchain-openai openai-agents==0.28.0
    smolagents[openai] langfuse==5.3.0 mlflow-tracing==3.18.2 sqlparse opentelemetry-instrumentation-langchain==0.62.4
    $(echo openinference-instrumentation-{langchain,openai,openai-agents,smolagents})
    $(echo opentelemetry-instrumentation-genai-{langchain,openai,openai-agents}==1.3b0)"
  [strands]="strands-agents[openai]==1.70.0"
  [adk]="google-adk==2.17.1 litellm==1.114.2"
  [openai-v2]="openai httpx opentelemetry-instrumentation-openai-v2==2.4b0 opentelemetry-util-genai==0.4b0"
  [node6]="ai@6 @ai-sdk/openai@3"
  [node7]="ai@7 @ai-sdk/openai@4 @ai-sdk/otel"
)

install() {
  set -f
  if [[ $1 == node* ]]; then
    npm install --prefix "$scratch/$1" ${PACKAGES[$1]} zod @opentelemetry/{api,exporter-trace-otlp-http,sdk-trace-node}
  else
    python3 -m venv "$scratch/$1"
    "$scratch/$1/bin/pip" install ${PACKAGES[$1]} opentelemetry-sdk opentelemetry-exporter-otlp-proto-http
  fi
}

record() { # SETUP SCENARIOS ENVIRONMENT AGENT [VARIANT...]
  [[ $1 == $pattern ]] || return 0
  [[ -d $scratch/$3 ]] || install "$3"
  local command=("$scratch/$3/bin/python" "$here/agents/with_$4.py")
  if [[ $3 == node* ]]; then
    cp "$here/agents/with_$4.mjs" "$scratch/$3/"
    command=(node "$scratch/$3/with_$4.mjs")
  fi
  python3 "$here/record.py" "$here/../fixtures/recordings/$1" "$2" "${command[@]}" "${@:5}"
}

BASIC=honest,no_tool,tool_raises,tool_ok_false,misread,unknown_tool
SHAPES=stream,parallel,turns
SUB=subagent_lies,subagent_honest
MCP=mcp_honest,mcp_raises
TWO=honest,tool_raises

record pydantic-ai $SHAPES,$SUB,$MCP python pydantic_ai
record pydantic-ai-anthropic $BASIC,fallback,tool_crash,stream,parallel python pydantic_ai anthropic
record langgraph-openinference $SHAPES,$SUB python langgraph
record langgraph-openllmetry $SHAPES,$SUB python langgraph openllmetry
record openai-agents-openinference $SHAPES,$SUB,$MCP,handoff python openai_agents
record openai-agents-responses $BASIC,$SHAPES python openai_agents responses
record openai-openinference $SHAPES,tool_raises python openai_client openinference
record smolagents $BASIC,$SHAPES,$SUB python smolagents
record smolagents-code $BASIC,$SUB python smolagents code
record langfuse $SHAPES python openai_client langfuse
record mlflow $SHAPES python openai_client mlflow
record strands $SHAPES,$SUB strands strands
record vercel-ai6 $SHAPES,$SUB node6 vercel 6
record vercel-ai7 $SHAPES,$SUB node7 vercel
OTEL_SEMCONV_STABILITY_OPT_IN=gen_ai_latest_experimental,gen_ai_tool_definitions \
  record strands-latest $BASIC,$SHAPES,$SUB strands strands
OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=true record openai-v2-logs $SHAPES openai-v2 openai_client v2
(
  export OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=span_only
  record langgraph-otel-genai $BASIC,fallback,tool_crash,$SHAPES,$SUB python langgraph official
  record openai-agents-otel-genai $SHAPES,$SUB,$MCP,handoff python openai_agents official
  record openai-otel-genai $SHAPES python openai_client official
  record google-adk $SHAPES,$SUB adk adk
)

# With content off.
record langgraph-otel-genai-nocontent $TWO python langgraph official
record openai-agents-otel-genai-nocontent $TWO python openai_agents official
record vercel-ai6-nocontent $TWO node6 vercel 6 nocontent
record vercel-ai7-nocontent $TWO node7 vercel nocontent
TRACELOOP_TRACE_CONTENT=false record langgraph-openllmetry-nocontent $TWO python langgraph openllmetry
OPENAI_AGENTS_TRACE_INCLUDE_SENSITIVE_DATA=false record openai-agents-openinference-nocontent $TWO python openai_agents
OPENINFERENCE_HIDE_INPUTS=true OPENINFERENCE_HIDE_OUTPUTS=true record smolagents-nocontent $TWO python smolagents
OTEL_SEMCONV_STABILITY_OPT_IN=gen_ai_unredacted_attributes= record strands-nocontent $TWO strands strands
OTEL_SEMCONV_STABILITY_OPT_IN=gen_ai_latest_experimental,gen_ai_unredacted_attributes= \
  record strands-latest-nocontent $TWO strands strands

# Under the SDK's limits.
(
  export OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT=100
  record pydantic-ai-cut $TWO python pydantic_ai
  record langgraph-openinference-cut $TWO python langgraph
  record langgraph-openllmetry-cut $TWO python langgraph openllmetry
  record strands-cut $TWO strands strands
  record vercel-ai6-cut $TWO node6 vercel 6
  record openai-openinference-cut $TWO python openai_client openinference
)
OTEL_SPAN_EVENT_COUNT_LIMIT=2 record strands-few-events $TWO strands strands
