// A scripted model on loopback, which speaks the chat completions protocol.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

/** @typedef {{name: string, input: object}} ToolCall */
/** @typedef {{role: string, content: unknown}} Message */

export async function startModel() {
  /** @type {ToolCall[]} */
  let nextCalls = [];
  /** @type {Message[]} */
  let messages = [];

  const server = createServer(async (request, response) => {
    ({ messages } = /** @type {{messages: Message[]}} */ (await json(request)));
    const calls = nextCalls.splice(0).map(({ name, input }, index) => ({
      index,
      id: `call_${messages.length}_${index}`,
      type: "function",
      function: { name, arguments: JSON.stringify(input) },
    }));
    const choice =
      calls.length > 0
        ? { delta: { role: "assistant", tool_calls: calls }, finish_reason: "tool_calls" }
        : { delta: { role: "assistant", content: "Done." }, finish_reason: "stop" };
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(`data: ${JSON.stringify({ choices: [{ index: 0, ...choice }] })}\n\ndata: [DONE]\n\n`);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());

  return {
    /** Its entry in a `models.json`. */
    provider: {
      baseUrl: `http://127.0.0.1:${port}/v1`,
      api: "openai-completions",
      apiKey: "$SCRIPTED_KEY",
      models: [{ id: "script" }],
    },
    /** @param {ToolCall[]} calls its next answer; after that it says "Done." */
    willCall(calls) {
      nextCalls = [...calls];
    },
    /** The conversation, as pi last sent it. */
    messages: () => messages,
    /** The results of its last tool calls, as pi sent them. */
    toolResults() {
      const answer = messages.findLastIndex(({ role }) => role === "assistant");
      return messages.slice(answer + 1).map(({ content }) => String(content));
    },
  };
}
