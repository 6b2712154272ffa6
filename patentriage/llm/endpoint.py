"""From PROVIDER/MODEL to the address that the text really goes to."""

import ipaddress
import os
import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from patentriage.errors import UserError

IN_PROCESS = "this process"


@dataclass(frozen=True)
class Provider:
    adapter: str  # a module in llm.providers
    url: str = ""
    url_variable: str = ""
    key_variables: tuple[str, ...] = ()
    concurrency: int = 20


PROVIDERS = {
    "anthropic": Provider(
        "claude",
        "https://api.anthropic.com",
        "ANTHROPIC_BASE_URL",
        ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"),
    ),
    "openai": Provider("chat", "https://api.openai.com/v1", "OPENAI_BASE_URL", ("OPENAI_API_KEY",)),
    "deepseek": Provider(
        "chat", "https://api.deepseek.com", "DEEPSEEK_BASE_URL", ("DEEPSEEK_API_KEY",)
    ),
    "ollama": Provider("chat", "http://localhost:11434/v1", concurrency=4),
    "llamacpp": Provider("chat", "http://localhost:8080/v1", concurrency=4),
    "vllm": Provider("chat", "http://localhost:8000/v1"),
    "bedrock": Provider("bedrock"),
    "transformers": Provider("in_process", IN_PROCESS, concurrency=1),
}


@dataclass(frozen=True)
class Endpoint:
    provider: str
    model: str
    url: str

    def __str__(self) -> str:
        exposed = self.url.startswith("http:") and not self.is_loopback
        place = "in" if self.url == IN_PROCESS else "at"
        return f"{self.name} {place} {self.url}" + (" (unencrypted)" if exposed else "")

    @property
    def name(self) -> str:
        return f"{self.provider}/{self.model}"

    @property
    def service(self) -> Provider:
        return PROVIDERS[self.provider]

    @property
    def is_providers_own(self) -> bool:
        return self.url == self.service.url

    @property
    def is_loopback(self) -> bool:
        host = urlsplit(self.url).hostname or ""
        try:
            return ipaddress.ip_address(host).is_loopback
        except ValueError:
            return host == "localhost"

    @property
    def is_gpt(self) -> bool:
        """One of OpenAI's own models, perhaps behind a gateway, not just its protocol."""
        named_so = bool(re.match(r"gpt-\d|o\d", self.model))
        return self.provider == "openai" and (self.is_providers_own or named_so)

    @property
    def sees_pdf(self) -> bool:
        """Whether the model is shown a PDF's pages, figures included."""
        if self.provider == "bedrock":
            return "anthropic.claude" in self.model
        return self.provider == "anthropic" or self.is_gpt

    @property
    def takes_temperature(self) -> bool:
        """False where the model is known to refuse any but 1: Claude from 4.7 on."""
        return not re.search(r"claude-[a-z]+-(4-[7-9]|[5-9])\b", self.model)


def resolve(name: str, base_url: str | None = None) -> Endpoint:
    """The SDKs are given this address explicitly, so nothing else can redirect them."""
    provider, _, model = name.strip().partition("/")
    provider = provider.lower()
    if provider not in PROVIDERS or not model:
        raise UserError(
            f"'{name}' is not PROVIDER/MODEL, such as anthropic/claude-opus-5-5. "
            f"The providers are {', '.join(PROVIDERS)}."
        )
    service = PROVIDERS[provider]
    if service.url == IN_PROCESS:
        if base_url:
            raise UserError(f"{name} runs in this process, so it takes no base URL.")
        return Endpoint(provider, model, IN_PROCESS)
    if provider == "bedrock" and not base_url:
        from patentriage.llm.providers.bedrock import configured_url

        base_url = configured_url()
    url = base_url or os.environ.get(service.url_variable) or service.url
    return Endpoint(provider, model, normal_url(url))


def normal_url(url: str) -> str:
    """One spelling for an address. Errors do not repeat it, since it may hold a password."""
    try:
        parts = urlsplit(url.strip())
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or re.search(r"[\s\\]", url.strip()):
        raise UserError("The base URL must look like https://host/v1 or http://localhost:8080/v1.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise UserError(
            "The base URL goes into the audit log, so it cannot hold a password or a query. "
            "Store a key for it with: patentriage auth login --llm PROVIDER/MODEL --base-url URL"
        )
    return f"{parts.scheme}://{parts.netloc.lower()}{parts.path.rstrip('/')}"
