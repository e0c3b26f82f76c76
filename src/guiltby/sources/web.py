"""HTTP, with retries for whatever may pass: overload, a broken transfer, an error sent as data."""

import re
from collections.abc import Callable
from time import sleep
from typing import TypeVar

import httpx

from guiltby import __version__
from guiltby.core.errors import GuiltbyError
from guiltby.core.events import notify

Result = TypeVar("Result")

# The Gene Ontology's servers refuse agents that do not start like a browser's.
USER_AGENT = f"Mozilla/5.0 (compatible; guiltby/{__version__}; protein function prediction)"
PAUSES = (1, 3, 9, 27)
LONGEST_PAUSE = 120


class Missing(GuiltbyError):
    """The service has no such file, or does not understand the query."""


class BadContent(Exception):
    """What arrived is not what was asked for, whatever the status said."""


def open_client() -> httpx.Client:
    headers = {"User-Agent": USER_AGENT}
    return httpx.Client(
        headers=headers, follow_redirects=True, timeout=httpx.Timeout(120, connect=20)
    )


def request(
    client: httpx.Client,
    address: str,
    read: Callable[[httpx.Response], Result],
    *,
    encoding: str = "identity",
) -> Result:
    """What `read` makes of the response. It raises `BadContent` to have another try."""
    for pause in (*PAUSES, 0):
        asked = ""
        try:
            with client.stream("GET", address, headers={"Accept-Encoding": encoding}) as response:
                if response.status_code == 200:
                    return read(response)
                problem, asked = _status(response), response.headers.get("Retry-After", "")
                if response.status_code in (400, 404, 410):
                    raise Missing(problem, path=public(address))
                if response.status_code != 429 and not response.is_server_error:
                    raise GuiltbyError(problem, path=public(address))
        except (httpx.InvalidURL, httpx.TooManyRedirects, httpx.UnsupportedProtocol) as error:
            raise GuiltbyError(str(error), path=public(address)) from error
        except (httpx.HTTPError, BadContent) as error:
            problem = str(error) or type(error).__name__
        if pause:
            notify(f"{public(address)}: {problem}; trying again")
            sleep(max(pause, min(int(asked), LONGEST_PAUSE) if asked.isdecimal() else 0))
    raise GuiltbyError(f"{problem}; gave up after {len(PAUSES) + 1} tries", path=public(address))


def public(address: str) -> str:
    """The address without a mirror's user and password, fit for messages and records.

    >>> public("https://me:secret@example.org/go?by=a@b")
    'https://example.org/go?by=a@b'
    """
    return re.sub(r"^(\w+://)[^/?#]*@", r"\1", address)


def _status(response: httpx.Response) -> str:
    status = f"status {response.status_code} {response.reason_phrase}"
    try:
        response.read()
        return " ".join(f"{status} ({'; '.join(response.json()['messages'])})".split())
    except (ValueError, KeyError, TypeError):
        return status
