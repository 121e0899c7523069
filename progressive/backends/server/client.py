"""Makes the SDK's client, which would send any server what the environment holds for another."""

import re

import httpx2
import openai

from progressive.backends import addresses
from progressive.backends.config import ModelConfig

_OURS = re.compile(r"host|accept(-encoding)?|content-(type|length)|authorization|user-agent|x-stainless-.*")


def open_client(url: str, key: str, connect_seconds: float) -> openai.AsyncOpenAI:
    """OPENAI_ORG_ID, OPENAI_PROJECT_ID and OPENAI_CUSTOM_HEADERS go with the environment's server and key."""
    variables = ModelConfig.from_environment()
    is_theirs = variables.uses_server and variables.api_key == key
    is_theirs = is_theirs and addresses.same_server(variables.base_url, url)
    key = key or "none"  # The SDK insists on one; a server without keys ignores it.
    return openai.AsyncOpenAI(
        base_url=url,
        api_key=key,
        default_headers=None if is_theirs else {"Authorization": f"Bearer {key}"},
        max_retries=0,
        http_client=openai.DefaultAsyncHttpxClient(
            # A school's proxy cannot reach a server on this computer.
            trust_env=not addresses.is_on_this_computer(url),
            event_hooks={"request": [] if is_theirs else [_keep_only_ours]},
        ),
        timeout=httpx2.Timeout(None, connect=connect_seconds),
    )


async def _keep_only_ours(request: httpx2.Request) -> None:
    for name in [name for name in request.headers if not _OURS.fullmatch(name)]:
        del request.headers[name]
