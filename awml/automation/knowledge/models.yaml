# Who serves models and hosted agents, and how code reaches them. `models.py` describes the fields.

- name: a model
  paths: [/chat/completions, ":generateContent", ":streamGenerateContent"]
  usual_paths: [/v1/messages, /v1/responses, /v1/completions, /api/generate]
  keys: [LLM_API_KEY, LLM_KEY, AI_API_KEY, MODEL_API_KEY]
  settings: [LLM_BASE_URL, LLM_API_BASE, LLM_API_URL, LLM_ENDPOINT, LLM_MODEL, LLM_PROVIDER,
             AI_BASE_URL, AI_API_URL, AI_ENDPOINT, AI_MODEL, MODEL, MODEL_NAME, LLM_MODEL_NAME,
             AI_MODEL_NAME, AI_PROVIDER, MODEL_ID]
  words: [llm, gpt, ai, genai]
  calls: [chat.completions.create, chat.completions.parse, chat.completions.stream]
  example: https://gateway.example.com/v1/chat/completions

- name: OpenAI
  hosts: [api.openai.com, openai.azure.com, services.ai.azure.com, inference.ai.azure.com]
  keys: [OPENAI_API_KEY, OPENAI_KEY, OPENAI_TOKEN, OPENAI_API_TOKEN, OPEN_AI_KEY, OPEN_AI_API_KEY,
         CODEX_API_KEY, CODEX_AUTH_JSON, CHATGPT_API_KEY, AZURE_OPENAI_API_KEY, AZURE_OPENAI_KEY]
  settings: [OPENAI_MODEL_NAME, OPENAI_ENDPOINT, CODEX_MODEL, CODEX_BASE_URL,
             RESPONSES_API_ENDPOINT, CODEX_RESPONSES_API_ENDPOINT,
             CODEX_REASONING_EFFORT, OPENAI_REASONING_EFFORT,
             OPENAI_BASE_URL, OPENAI_API_BASE, OPENAI_API_URL, OPENAI_API_ENDPOINT, OPENAI_MODEL,
             OPENAI_ORG, OPENAI_ORG_ID, OPENAI_ORGANIZATION, OPENAI_PROJECT_ID, OPENAI_API_VERSION,
             AZURE_OPENAI_ENDPOINT, AZURE_OPENAI_DEPLOYMENT, AZURE_OPENAI_API_VERSION]
  words: [openai, codex, chatgpt]
  python: [openai, azure.ai.inference]
  javascript: [openai, "@azure/openai", "@azure-rest/ai-inference"]
  distributions: [azure-ai-inference]
  calls: [responses.create, responses.parse, responses.stream, completions.create,
          ChatCompletion.create, ChatCompletion.acreate, Completion.create, complete, post,
          getChatCompletions]
  example: https://shop.openai.azure.com/openai/responses

- name: Anthropic
  hosts: [api.anthropic.com]
  keys: [ANTHROPIC_API_KEY, ANTHROPIC_KEY, ANTHROPIC_AUTH_TOKEN, ANTHROPIC_FOUNDRY_API_KEY,
         CLAUDE_API_KEY, CLAUDE_CODE_OAUTH_TOKEN, CLAUDE_OAUTH_TOKEN]
  settings: [ANTHROPIC_BASE_URL, ANTHROPIC_MODEL, ANTHROPIC_SMALL_FAST_MODEL, CLAUDE_MODEL,
             ANTHROPIC_DEFAULT_OPUS_MODEL, ANTHROPIC_DEFAULT_SONNET_MODEL,
             ANTHROPIC_DEFAULT_HAIKU_MODEL, ANTHROPIC_VERTEX_PROJECT_ID, ANTHROPIC_CUSTOM_HEADERS,
             ANTHROPIC_BEDROCK_BASE_URL, ANTHROPIC_FOUNDRY_RESOURCE, ANTHROPIC_FOUNDRY_BASE_URL]
  words: [anthropic, claude]
  python: [anthropic]
  javascript: ["@anthropic-ai/sdk", "@anthropic-ai/bedrock-sdk", "@anthropic-ai/vertex-sdk"]
  calls: [messages.create, messages.stream, messages.parse, completions.create]
  example: https://api.anthropic.com/v1/messages

- name: Gemini
  hosts: [generativelanguage.googleapis.com, aiplatform.googleapis.com,
          "*-aiplatform.googleapis.com"]
  keys: [GEMINI_API_KEY, GEMINI_KEY, GOOGLE_API_KEY, GOOGLE_AI_API_KEY, GOOGLE_GEMINI_API_KEY,
         GOOGLE_GENERATIVE_AI_API_KEY, GOOGLE_GENAI_API_KEY, GEMINI_API_KEYS, GOOGLE_AI_KEY]
  settings: [GEMINI_MODEL, GOOGLE_GEMINI_BASE_URL]
  words: [gemini]
  python: [google.genai, google.generativeai, vertexai]
  javascript: ["@google/genai", "@google/generative-ai", "@google-cloud/vertexai"]
  distributions: [google-genai, google-generativeai]
  calls: [generate_content, generate_content_async, generate_content_stream, send_message,
          generateContent, generateContentStream, sendMessage]
  example: https://europe-west4-aiplatform.googleapis.com/v1/projects/p/endpoints/1:rawPredict

- name: GitHub Models
  hosts: [models.github.ai, api.githubcopilot.com]
  keys: [COPILOT_GITHUB_TOKEN, COPILOT_CLI_TOKEN, COPILOT_TOKEN, GH_MODELS_TOKEN, MODELS_TOKEN]
  words: [copilot, models]
  example: https://models.github.ai/inference/chat/completions

- name: Bedrock
  hosts: ["bedrock-runtime.*.amazonaws.com"]
  keys: [AWS_BEARER_TOKEN_BEDROCK]
  settings: [BEDROCK_MODEL_ID, AWS_REGION]
  words: [bedrock]
  javascript: ["@aws-sdk/client-bedrock-runtime"]
  calls: [send]
  example: https://bedrock-runtime.eu-west-1.amazonaws.com/model/m/converse

- name: Bedrock through boto3
  calls: [invoke_model, invoke_model_with_response_stream, converse, converse_stream]
  example: boto3.client().invoke_model

- name: Cohere
  hosts: [api.cohere.com, api.cohere.ai]
  keys: [COHERE_API_KEY, CO_API_KEY]
  words: [cohere]
  python: [cohere]
  javascript: [cohere-ai]
  calls: [chat, chat_stream, chatStream, generate]
  example: https://api.cohere.com/v2/chat

- name: Mistral
  hosts: [api.mistral.ai, codestral.mistral.ai]
  keys: [MISTRAL_API_KEY]
  words: [mistral]
  python: [mistralai]
  javascript: ["@mistralai/mistralai"]
  calls: [chat, chat.complete, chat.stream, agents.complete]
  example: mistralai.Mistral().chat.complete

- name: Perplexity
  hosts: [api.perplexity.ai]
  keys: [PERPLEXITY_API_KEY, PPLX_API_KEY]
  words: [perplexity]
  searches_web: true
  example: https://api.perplexity.ai/chat/completions

- name: Hugging Face
  hosts: [api-inference.huggingface.co, router.huggingface.co, endpoints.huggingface.cloud]
  javascript: ["@huggingface/inference"]
  python: [huggingface_hub.InferenceClient, huggingface_hub.AsyncInferenceClient]
  calls: [chat_completion, text_generation, chatCompletion, textGeneration]
  example: https://api-inference.huggingface.co/models/a/b

- name: Ollama
  hosts: [ollama.com, ollama]
  ports: ["11434"]
  keys: [OLLAMA_API_KEY]
  settings: [OLLAMA_HOST, OLLAMA_BASE_URL, OLLAMA_MODEL]
  words: [ollama]
  python: [ollama]
  javascript: [ollama]
  calls: [chat, generate]
  example: http://localhost:11434/api/generate

- name: Groq
  hosts: [api.groq.com]
  keys: [GROQ_API_KEY]
  words: [groq]
  python: [groq]
  javascript: [groq-sdk]
  example: groq.Groq().chat.completions.create

- name: OpenRouter
  hosts: [openrouter.ai]
  keys: [OPENROUTER_API_KEY, OPENROUTER_KEY, OPEN_ROUTER_API_KEY]
  settings: [OPENROUTER_BASE_URL, OPENROUTER_MODEL]
  words: [openrouter]
  example: https://openrouter.ai/api/v1/responses

- name: DeepSeek
  hosts: [api.deepseek.com]
  keys: [DEEPSEEK_API_KEY]
  settings: [DEEPSEEK_BASE_URL, DEEPSEEK_MODEL]
  words: [deepseek]
  example: https://api.deepseek.com/anthropic/v1/messages

- name: Qwen
  hosts: [dashscope.aliyuncs.com, dashscope-intl.aliyuncs.com]
  keys: [DASHSCOPE_API_KEY, QWEN_API_KEY]
  words: [dashscope, qwen]
  python: [dashscope]
  calls: [Generation.call]
  example: dashscope.Generation.call

- {name: xAI, hosts: api.x.ai, keys: [XAI_API_KEY, GROK_API_KEY], words: [xai, grok],
   example: "https://api.x.ai/v1/responses"}
- {name: Together, hosts: [api.together.xyz, api.together.ai], keys: TOGETHER_API_KEY,
   python: together, javascript: together-ai, example: "https://api.together.xyz/inference"}
- {name: Fireworks, hosts: api.fireworks.ai, keys: FIREWORKS_API_KEY, words: fireworks,
   example: FIREWORKS_API_KEY}
- {name: Cerebras, hosts: api.cerebras.ai, keys: CEREBRAS_API_KEY, words: cerebras,
   example: CEREBRAS_API_KEY}
- {name: SambaNova, hosts: api.sambanova.ai, keys: SAMBANOVA_API_KEY, words: sambanova,
   example: SAMBANOVA_API_KEY}
- {name: Moonshot, hosts: [api.moonshot.ai, api.moonshot.cn, api.kimi.com],
   keys: [MOONSHOT_API_KEY, KIMI_API_KEY], words: [moonshot, kimi], example: KIMI_API_KEY}
- {name: MiniMax, hosts: [api.minimax.io, api.minimaxi.com, api.minimax.chat],
   keys: MINIMAX_API_KEY, words: minimax, example: MINIMAX_API_KEY}
- {name: Z.ai, hosts: [api.z.ai, open.bigmodel.cn],
   keys: [ZAI_API_KEY, ZHIPU_API_KEY, ZHIPUAI_API_KEY, GLM_API_KEY], words: [zhipu, zhipuai, glm],
   settings: [GLM_BASE_URL, GLM_MODEL],
   python: [zhipuai, zai], example: ZAI_API_KEY}
- {name: SiliconFlow, hosts: [api.siliconflow.cn, api.siliconflow.com], keys: SILICONFLOW_API_KEY,
   words: siliconflow, example: SILICONFLOW_API_KEY}
- {name: NVIDIA, hosts: integrate.api.nvidia.com, keys: NVIDIA_API_KEY, example: NVIDIA_API_KEY}
- {name: AI/ML API, hosts: api.aimlapi.com, keys: AIML_API_KEY, example: AIML_API_KEY}
- {name: Pollinations, hosts: [text.pollinations.ai, gen.pollinations.ai], keys: POLLINATIONS_API_KEY,
   words: pollinations, example: "https://text.pollinations.ai/a"}
- {name: Workers AI, hosts: gateway.ai.cloudflare.com, path_parts: /ai/run/,
   example: "https://api.cloudflare.com/client/v4/accounts/1/ai/run/a"}
- {name: Replicate, hosts: api.replicate.com, keys: REPLICATE_API_TOKEN, python: replicate,
   javascript: replicate, calls: [run, stream], example: replicate.run}
- {name: GPT4Free, python: g4f, javascript: g4f, calls: ChatCompletion.create,
   example: g4f.ChatCompletion.create}

- name: a local model
  python: [llama_cpp, gpt4all, transformers.pipeline, transformers.AutoModelForCausalLM]
  javascript: [node-llama-cpp]
  distributions: [llama-cpp-python]
  calls: [generate, create_chat_completion, create_completion, prompt]
  example: llama_cpp.Llama().create_chat_completion

- name: a framework for prompts
  python: [llama_index, dspy, instructor]
  calls: [complete, chat, query]
  example: llama_index.llms.openai.OpenAI().complete

- name: LiteLLM
  keys: [LITELLM_API_KEY]
  settings: [LITELLM_BASE_URL]
  words: [litellm]
  python: [litellm]
  calls: [completion, acompletion, responses, text_completion]
  example: litellm.completion

- name: LangChain
  python: [langchain, langchain_core, langchain_community, langchain_openai, langchain_anthropic,
           langchain_google_genai, langchain_groq, langchain_ollama]
  javascript: [langchain, "@langchain"]
  calls: [invoke, ainvoke, stream, batch, predict, run]
  toolkits: [langchain_community.tools, langchain_community.agent_toolkits, langchain_experimental,
             langchain_mcp_adapters, langchain.agents.load_tools, langchain.tools.ShellTool]
  example: langchain_openai.ChatOpenAI().invoke

- name: the AI SDK
  hosts: [ai-gateway.vercel.sh]
  keys: [AI_GATEWAY_API_KEY]
  javascript: [ai, "@ai-sdk"]
  calls: [generateText, streamText, generateObject, streamObject]
  example: ai.generateText

- name: the makers of agents' commands
  keys: [CURSOR_API_KEY, FACTORY_API_KEY, WARP_API_KEY, AMP_API_KEY, KIRO_API_KEY, KILO_API_KEY,
         KILOCODE_TOKEN, CONTINUE_API_KEY, OPENCODE_API_KEY, IFLOW_API_KEY, CLINE_API_KEY,
         AUGMENT_SESSION_AUTH, AUGMENT_API_TOKEN, JUNIE_API_KEY]
  settings: KILO_ORG_ID
  words: [opencode, openhands, kiro, junie, aider, cursor]
  example: CURSOR_API_KEY

# Libraries that run an agent, with tools of its own, where the script runs.

- name: Claude's Agent SDK
  offers: local-agent
  python: [claude_agent_sdk, claude_code_sdk]
  javascript: ["@anthropic-ai/claude-agent-sdk", "@anthropic-ai/claude-code"]
  calls: [query]
  example: claude_agent_sdk.query

- name: Codex's SDK
  offers: local-agent
  javascript: ["@openai/codex-sdk"]
  calls: [run, runStreamed]
  example: "@openai/codex-sdk.Codex().startThread().run"

- name: Cursor's SDK
  offers: local-agent
  python: [cursor_sdk]
  javascript: ["@cursor/sdk"]
  calls: [prompt, send]
  hosted_with: cloud
  hosted_at: https://api.cursor.com/v1/agents
  example: "@cursor/sdk.Agent.prompt"

- name: Copilot's SDK
  offers: local-agent
  python: [copilot]
  javascript: ["@github/copilot-sdk"]
  distributions: [github-copilot-sdk]
  calls: [send, sendAndWait, send_and_wait]
  example: "@github/copilot-sdk.CopilotClient().createSession().sendAndWait"

- name: a framework for agents
  offers: local-agent
  python: [smolagents, openhands, autogen, autogen_agentchat, aider.coders, deepagents,
           google.antigravity]
  javascript: ["@opencode-ai/sdk"]
  distributions: [openhands-ai, openhands-sdk]
  calls: [run, run_stream, invoke, ainvoke, send_message, initiate_chat, chat, prompt]
  example: smolagents.CodeAgent().run

- name: a framework for agents with no tools of its own
  offers: local-agent
  python: [agents.Runner, crewai, langgraph, pydantic_ai, strands, google.adk, agno]
  javascript: ["@openai/agents", "@mastra/core"]
  distributions: [openai-agents]
  calls: [run, run_sync, run_streamed, run_async, run_stream, kickoff, invoke, ainvoke, generate,
          print_response, Agent()]
  toolkits: [mcp, crewai_tools, strands_tools, agno.tools, google.adk.tools, google.adk.code_executors,
             pydantic_ai.mcp, pydantic_ai.common_tools, agents.mcp, agents.LocalShellTool,
             agents.ShellTool, agents.ApplyPatchTool, "@mastra/mcp", "@openai/agents.MCPServerStdio",
             "@openai/agents.shellTool"]
  example: pydantic_ai.Agent().run_sync

# Agents that run elsewhere, with rights of their own.

- {name: Devin, offers: hosted-agent, hosts: api.devin.ai, keys: DEVIN_API_KEY, words: devin,
   example: "https://api.devin.ai/v1/sessions"}
- {name: Jules, offers: hosted-agent, hosts: jules.googleapis.com, keys: JULES_API_KEY,
   words: jules, example: "https://jules.googleapis.com/v1alpha/sessions"}
- {name: Cursor's cloud agent, offers: hosted-agent, hosts: [api.cursor.com, api2.cursor.sh],
   example: "https://api.cursor.com/v0/agents"}
- {name: OpenHands Cloud, offers: hosted-agent, hosts: app.all-hands.dev, keys: OPENHANDS_API_KEY,
   example: "https://app.all-hands.dev/api/conversations"}
