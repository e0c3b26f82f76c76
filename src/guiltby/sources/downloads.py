"""Downloads through a cache, which a file enters only once it is whole and of the right kind."""

import json
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path

import httpx

from guiltby.core.errors import GuiltbyError
from guiltby.core.events import track
from guiltby.formats.atomic import atomic_file
from guiltby.formats.cache import cache_folder, content_key
from guiltby.formats.containers import checksum
from guiltby.sources.addresses import is_address
from guiltby.sources.content import CHUNK_BYTES, Kind
from guiltby.sources.web import BadContent, Missing, public, request

Transfer = Callable[[httpx.Client, str, Kind, Path], str]
"""Saves what an address holds to a path, checks it, and returns its release."""


@dataclass(frozen=True)
class Download:
    kind: str
    address: str
    release: str
    retrieved: str
    """The day, as YYYY-MM-DD; empty for the user's own file."""
    sha256: str
    path: Path
    cached: bool = False


def transfer_file(client: httpx.Client, address: str, kind: Kind, path: Path) -> str:
    def save(response: httpx.Response) -> str:
        length = response.headers.get("Content-Length")
        chunks = response.iter_raw(CHUNK_BYTES)
        with path.open("wb") as file:
            total = -(-int(length or 0) // CHUNK_BYTES)
            file.writelines(track(chunks, f"Downloading {kind.name}", total))
        # With neither header, a broken connection looks like the end of the file.
        unframed = length is None and "Transfer-Encoding" not in response.headers
        stated = kind.check(path, needs_last_newline=unframed)
        return stated or response.headers.get("Last-Modified", "")

    return request(client, address, save)


@dataclass
class Downloader:
    client: httpx.Client
    bases: Mapping[str, str]
    use: Mapping[str, str]
    """For some kinds of file, the user's own path or address."""
    refresh: bool = False
    log: list[Download] = field(default_factory=list)

    def get(
        self,
        kind: Kind,
        *addresses: str,
        transfer: Transfer = transfer_file,
        not_before: str = "",
        release: str = "",
    ) -> Download:
        """The first of `addresses` that exists, from the cache if it is there and recent enough."""
        own = self.use.get(kind.name)
        if own is not None and not is_address(own):
            found = _local(kind, Path(own).expanduser())
        else:
            if own is not None:
                addresses, transfer = (own,), transfer_file
            stored = (None if self.refresh else _stored(address) for address in addresses)
            recent = (each for each in stored if each and each.retrieved >= not_before)
            found = next(recent, None) or self._first(kind, addresses, transfer)
        self.log.append(replace(found, release=release) if release and own is None else found)
        return self.log[-1]

    def _first(self, kind: Kind, addresses: tuple[str, ...], transfer: Transfer) -> Download:
        refusals = []
        for address in addresses:
            data, record = _entry(address)
            try:
                with atomic_file(data) as scratch:
                    release = transfer(self.client, address, kind, scratch)
                    digest = checksum(scratch)
            except Missing as refusal:
                refusals.append(refusal)
                continue
            found = Download(kind.name, public(address), release, _today(), digest, data)
            with atomic_file(record) as scratch:
                scratch.write_text(json.dumps(asdict(found) | {"path": data.name}))
            return found
        raise Missing(str(refusals[0]))


def _entry(address: str) -> tuple[Path, Path]:
    data = cache_folder() / "downloads-v1" / content_key([public(address)])
    return data, data.with_suffix(".json")


def _stored(address: str) -> Download | None:
    data, record = _entry(address)
    try:
        found = Download(**json.loads(record.read_text()) | {"path": data, "cached": True})
        return found if checksum(data) == found.sha256 else None
    except (OSError, ValueError, TypeError):
        return None


def _local(kind: Kind, path: Path) -> Download:
    try:
        release = kind.check(path)
    except BadContent as error:
        raise GuiltbyError(str(error), path=path) from error
    except OSError as error:
        raise GuiltbyError((error.strerror or "cannot be read").lower(), path=path) from error
    return Download(kind.name, str(path), release, "", checksum(path), path)


def _today() -> str:
    return datetime.now(UTC).date().isoformat()
