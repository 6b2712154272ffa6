"""patentriage auth"""

import sys
from dataclasses import asdict
from textwrap import fill

import click

from patentriage.cli import options
from patentriage.errors import UserError
from patentriage.llm import Endpoint, keys, resolve
from patentriage.render.console import console, notice, print_json, table
from patentriage.settings import SETTINGS
from patentriage.triage import consent

llm_option = options.setting("llm", "PROVIDER/MODEL")
url_option = options.setting("base_url", "URL")


@click.group()
def auth() -> None:
    """Store a key, and give or withdraw standing consent to escalate."""


@auth.command()
@llm_option
@url_option
@click.option(
    "--escalate/--no-escalate",
    default=None,
    help="Give or refuse standing consent without being asked.",
)
def login(llm: str, base_url: str | None, escalate: bool | None) -> None:
    """Store a key in the system keyring, and say whether to escalate from now on.

    Without a terminal, the key is read from standard input, and only --escalate consents.

    \b
    patentriage auth login
    patentriage auth login --llm ollama/llama3.3 --escalate
    """
    endpoint = resolve(llm, base_url)
    if keys.is_taken_by(endpoint):
        _store_key(endpoint)
    asking = escalate is None and sys.stdin.isatty()
    if escalate or asking:
        for paragraph in consent.terms(endpoint).split("\n\n"):
            notice(f"\n{fill(paragraph, 79, break_on_hyphens=False)}")
    if asking:
        escalate = click.confirm("\nEscalate uncertain ideas from now on?", err=True)
    if escalate:
        consent.give(endpoint)
        notice(f"Standing consent is recorded for {endpoint}.")
        if (llm, base_url) != (SETTINGS["llm"].lookup()[0], SETTINGS["base_url"].lookup()[0]):
            notice("It applies to runs with the same --llm and --base-url, as flags or settings.")
    elif escalate is False or consent.standing() is None:
        consent.withdraw()
        notice("There is no standing consent: an idea is sent only with --escalate.")


def _store_key(endpoint: Endpoint) -> None:
    present = keys.find(endpoint)
    optional = present or not keys.is_needed_by(endpoint)
    if sys.stdin.isatty():
        hint = f" (Enter keeps {f'the one from {present.source}' if present else 'none'})"
        question = f"Key for {endpoint.url}{hint if optional else ''}"
        secret = click.prompt(question, "", hide_input=True, show_default=False, err=True).strip()
    else:
        secret = sys.stdin.readline().strip()
    if not secret:
        if not optional:
            raise UserError(
                f"No key was given. Type or pipe it, or {keys.how_to_supply(endpoint)}."
            )
    elif keys.store(endpoint, keys.checked(secret, "The key")):
        notice(f"The key is in the system keyring, and goes to {endpoint.url} only.")
    else:
        raise UserError(
            "This system has no working keyring, so the key was not stored. Instead, "
            f"{keys.how_to_supply(endpoint)}. For standing consent, then run this again and "
            "give no key."
        )


@auth.command()
@llm_option
@url_option
@options.table_or_json
def status(llm: str, base_url: str | None, output_format: str) -> None:
    """Show where ideas would go, where the key comes from, and any standing consent.

    \b
    patentriage auth status --format json
    """
    endpoint = resolve(llm, base_url)
    key = keys.find(endpoint) if keys.is_taken_by(endpoint) else None
    standing = consent.standing()
    applies = bool(standing and standing.covers(endpoint))
    if output_format == "json":
        print_json(
            {
                "llm": endpoint.name,
                "destination": endpoint.url,
                "key_source": key.source if key else None,
                "consent": asdict(standing) if standing else None,
                "consent_applies": applies,
            }
        )
        return
    lacking = f"none: run `patentriage auth login`, or {keys.how_to_supply(endpoint)}"
    no_key = lacking if keys.is_needed_by(endpoint) else "none"
    scope = "none: an idea is sent only with --escalate"
    if standing:
        scope = f"{standing} for {standing.llm} at {standing.destination}"
        scope += ", except with the starter model" if applies else ", so not for this model"
    rows = [
        ("Model", endpoint.name),
        ("Destination", endpoint.url),
        ("Key", f"from {key.source}" if key else no_key),
        ("Consent", scope),
    ]
    console().print(table(["", ""], rows))


@auth.command()
@llm_option
@url_option
def logout(llm: str, base_url: str | None) -> None:
    """Withdraw standing consent, and remove the key from the system keyring.

    \b
    patentriage auth logout
    """
    notice("Standing consent is withdrawn." if consent.withdraw() else "There was no consent.")
    endpoint = resolve(llm, base_url)
    if keys.is_taken_by(endpoint):
        removed = "The key is removed" if keys.forget(endpoint) else "No key was stored"
        notice(f"{removed} for {endpoint.url}.")
        if key := keys.find(endpoint):
            notice(f"{key.source} still holds a key. It is used only with your consent.")
