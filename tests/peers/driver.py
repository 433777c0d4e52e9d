"""The Python SDK's client, worked from a Go test as driver.js is.

python driver.py VERSION URL|COMMAND...
"""

import asyncio
import json
import os
import sys
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Any

import httpx2
import mcp_types as types
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from pydantic import BaseModel

MODERN = "2026-07-28"


def plain(value: BaseModel) -> dict[str, Any]:
    return value.model_dump(mode="json", by_alias=True, exclude_none=True)


def hear(what: str, params: object) -> None:
    print(what, json.dumps(params, separators=(",", ":")), file=sys.stderr, flush=True)


async def notified(message: types.ServerNotification | Exception) -> None:
    if isinstance(message, Exception):
        hear("error", repr(message))
    else:
        hear(message.method, plain(message).get("params"))


async def progressed(progress: float, total: float | None, message: str | None) -> None:
    hear("progress", {"progress": int(progress), "total": total, "message": message})


async def roots(context: object) -> types.ListRootsResult:
    return types.ListRootsResult.model_validate({"roots": [{"uri": Path.cwd().as_uri()}]})


async def sample(context: object, params: object) -> types.CreateMessageResult:
    return types.CreateMessageResult(role="assistant", model="m", content=types.TextContent(text="a sample"))


async def elicit(context: object, params: object) -> types.ElicitResult:
    return types.ElicitResult(action="accept", content={"name": "Ada"})


def connect(version: str, command: str, *args: str) -> Client:
    http = httpx2.AsyncClient(headers={"Authorization": f"Bearer {os.environ['WICKET_TOKEN']}"}, timeout=None)
    return Client(
        StdioServerParameters(command=command, args=list(args), env=dict(os.environ))
        if args
        else streamable_http_client(command, http_client=http),
        mode="auto" if version == MODERN else "legacy",
        list_roots_callback=roots,
        sampling_callback=sample,
        elicitation_callback=elicit,
        message_handler=notified,
    )


async def perform(client: Client, method: str, params: dict[str, Any]) -> BaseModel:
    match method:
        case "tools/list":
            return await client.list_tools()
        case "tools/call":
            return await client.call_tool(params["name"], params["arguments"], progress_callback=progressed)
        case "resources/list":
            return await client.list_resources()
        case "resources/templates/list":
            return await client.list_resource_templates()
        case "resources/read":
            return await client.read_resource(params["uri"])
        case "resources/subscribe":
            return await client.subscribe_resource(params["uri"])
        case "prompts/list":
            return await client.list_prompts()
        case "prompts/get":
            return await client.get_prompt(params["name"], params["arguments"])
        case "completion/complete":
            return await client.complete(types.PromptReference(**params["ref"]), params["argument"])
    raise ValueError(f"the driver has no {method}")


def reply(request: dict[str, Any], **outcome: object) -> None:
    print(json.dumps({"id": request["id"], **outcome}, separators=(",", ":")), flush=True)


async def answer(client: Client, request: dict[str, Any]) -> None:
    try:
        reply(request, result=plain(await perform(client, request["method"], request["params"])))
    except Exception as error:  # noqa: BLE001 - the test reads it
        reply(request, error={"message": repr(error)})


async def main() -> None:
    calls: dict[int, asyncio.Task[None]] = {}
    async with connect(*sys.argv[1:]) as client, AsyncExitStack() as subscriptions:
        while line := await asyncio.to_thread(sys.stdin.readline):
            request = json.loads(line)
            match request["method"]:
                case "initialize":
                    reply(request, result={"protocolVersion": client.protocol_version})
                case "notifications/cancelled":
                    calls[request["params"]["requestId"]].cancel()
                case "resources/subscribe" if client.protocol_version == MODERN:
                    listening = client.listen(resource_subscriptions=[request["params"]["uri"]])
                    reply(request, result=plain((await subscriptions.enter_async_context(listening)).honored))
                case _ if "id" in request:
                    calls[request["id"]] = asyncio.create_task(answer(client, request))


asyncio.run(main())
