"""Which addresses a page may be fetched from.

URLs come from search results and from other pages, so none is trusted to stay out of the user's network.
"""

import ipaddress
import re
from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address

from yarl import URL

from factwright_providers.web.errors import ForbiddenError

Address = IPv4Address | IPv6Address

_GLOBAL_UNICAST = ipaddress.ip_network("2000::/3")
_NAT64 = ipaddress.ip_network("64:ff9b::/96")
# Not global, though some versions of `ipaddress` say so. The last is Azure's host agent.
_SPECIAL = tuple(map(ipaddress.ip_network, ("192.0.0.0/24", "2002::/16", "3fff::/20", "168.63.129.16/32")))
_NUMERIC = re.compile(r"(?:.*\.)?(?:\d+|0x[0-9a-f]*)|.*:.*")
_LOCAL_NAME = re.compile(r"[^.]*|.*\.(?:localhost|local|internal|home\.arpa)")


def is_public(address: Address) -> bool:
    address = _plain(address)
    if address.version == 6 and address not in _GLOBAL_UNICAST:
        return False
    return address.is_global and not address.is_multicast and not any(address in net for net in _SPECIAL)


def is_public_host(host: str) -> bool:
    """As far as can be told without DNS."""
    address = literal(host)
    return not _LOCAL_NAME.fullmatch(_name(host)) if address is None else is_public(address)


class Guard:
    """Allows public addresses, and the host names, addresses and CIDR ranges that the user lists."""

    def __init__(self, allowed: Iterable[str] = ()) -> None:
        self._names: set[str] = set()
        self._networks: list[ipaddress.IPv4Network | ipaddress.IPv6Network] = []
        for entry in allowed:
            try:
                self._networks.append(ipaddress.ip_network(entry.strip("[]"), strict=False))
            except ValueError:
                self._names.add(_name(entry))

    def check_url(self, text: str) -> URL:
        """The URL to request. A host name still has to pass `check_address` once it is resolved."""
        try:
            url = URL(text.strip()).with_fragment(None)
            host, *_ = url.raw_host, url.host, url.port  # yarl validates these only when asked.
        except (ValueError, IndexError):
            raise ForbiddenError("not a valid URL") from None
        if url.scheme not in ("http", "https") or not host:
            raise ForbiddenError("only http and https URLs are fetched")
        if url.raw_user or url.raw_password:
            raise ForbiddenError("a URL with a user name or password is not fetched")
        if literal(host) is not None:
            self.check_address(host, host)
        elif _NUMERIC.fullmatch(_name(host)):  # Such as 2130706433 or 0x7f.1, which parsers read differently.
            raise ForbiddenError(f"{host} is neither a host name nor a plain address")
        return url

    def lists(self, host: str) -> bool:
        return _name(host) in self._names

    def check_address(self, host: str, address: str) -> None:
        found = _plain(ipaddress.ip_address(address))
        if not (is_public(found) or self.lists(host) or any(found in net for net in self._networks)):
            raise ForbiddenError(f"{host} is not a public address; list it in `http.allow_private` to fetch it")


def _plain(address: Address) -> Address:
    """The IPv4 address that an IPv6 one merely carries, if so."""
    if isinstance(address, IPv6Address) and (address.ipv4_mapped or address in _NAT64):
        return IPv4Address(address.packed[-4:])
    return address


def literal(host: str) -> Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def _name(host: str) -> str:
    return host.lower().rstrip(".")
