"""Each service's address, key and rate, and what a user has yet to set up.

Every command checks the set-up, so this module imports no HTTP library.
"""

import importlib.util
import os
import re
import shutil

from factwright_core.settings import Settings
from factwright_core.settings.sections import HttpSettings, PageService, Provider

Name = Provider | PageService

PRODUCT = "Factwright"

_ENDPOINTS: dict[Name, str] = {
    "serper": "https://google.serper.dev",
    "tavily": "https://api.tavily.com",
    "wikipedia": "https://{language}.wikipedia.org",
    "factcheck": "https://factchecktools.googleapis.com",
    "wayback": "https://web.archive.org",
    "archive_today": "https://archive.ph",
    "perma": "https://api.perma.cc",
    "x": "https://cdn.syndication.twimg.com",
    "youtube": "https://www.youtube.com",
    "telegram": "https://t.me",
    "bluesky": "https://public.api.bsky.app",
    "reddit": "https://embed.reddit.com",
    "tiktok": "https://www.tiktok.com",
}
_KEYS: dict[Name, str] = {
    "serper": "SERPER_API_KEY",
    "tavily": "TAVILY_API_KEY",
    "factcheck": "GOOGLE_FACTCHECK_API_KEY",
}
# The lowest published plan. Only Serper, Tavily, Wikipedia and the Wayback Machine have one; the rest are cautious.
_REQUESTS_PER_MINUTE: dict[Name, float] = {
    "serper": 3000,
    "tavily": 100,
    "searxng": 60,
    "wikipedia": 200,
    "factcheck": 60,
    "ddgs": 30,
    "wayback": 480,
    "archive_today": 12,
    "perma": 60,
    "x": 60,
    "youtube": 60,
    "telegram": 60,
    "bluesky": 300,
    "reddit": 20,
    "tiktok": 60,
}
_HITS_A_REQUEST = {"wikipedia": 50, "tavily": 20}
"""The others give ten."""
_WIKIPEDIA_WITHOUT_CONTACT = 10
_CHROMIUM = ("chromium", "chromium-browser", "google-chrome")


def endpoint(name: Name, http: HttpSettings) -> str:
    configured = None if name == "ddgs" else http.endpoints.get(name)
    return (configured or _ENDPOINTS.get(name, "")).rstrip("/")


def api_key(name: Name) -> str:
    return os.environ.get(_KEYS[name], "").strip() if name in _KEYS else ""


def interval(name: Name, http: HttpSettings) -> float:
    """Seconds between two requests."""
    anonymous = name == "wikipedia" and not http.contact
    default = _WIKIPEDIA_WITHOUT_CONTACT if anonymous else _REQUESTS_PER_MINUTE[name]
    return 60 / http.requests_per_minute.get(name, default)


def hits_a_request(name: str) -> int:
    return _HITS_A_REQUEST.get(name, 10)


def user_agent(http: HttpSettings) -> str:
    contact = f"; {' '.join(http.contact.split())}" if http.contact else ""
    return f"{PRODUCT}/0.1 (fact-checking{contact})"


def missing_setup(settings: Settings) -> list[str]:
    """What each chosen provider and the browser lack, and the cure. Empty when all can run, or when the web is off."""
    if not settings.uses_web:
        return []
    problems = [setup_problem(name, settings.http) for name in dict.fromkeys(settings.web_providers)]
    return list(filter(None, [*problems, browser_problem() if settings.http.browser else ""]))


def chromium() -> str | None:
    return next(filter(None, map(shutil.which, _CHROMIUM)), None)


def browser_problem() -> str:
    if not importlib.util.find_spec("playwright"):
        return "`http.browser` needs Playwright: run `pip install 'factwright[browser]'`, or turn the setting off."
    if not chromium():
        return "`http.browser` needs Chromium on PATH: run `apt-get install chromium`, or turn the setting off."
    return ""


def setup_problem(name: Name, http: HttpSettings) -> str:
    """Why one service cannot be used, or nothing."""
    if name == "ddgs":
        found = importlib.util.find_spec("ddgs")
        return "" if found else "ddgs is not installed: run `pip install ddgs`, or take it out of `providers`."
    if name in _KEYS and not api_key(name):
        return f"{name} needs a key: set {_KEYS[name]}, or take it out of `providers`."
    if not re.fullmatch(r"[!-~]*", api_key(name)):
        return f"{name} has a key with spaces or non-ASCII characters: copy it into {_KEYS[name]} again."
    if not re.match(r"https?://[^/\s]", endpoint(name, http)):
        return f"{name} needs an address: set `http.endpoints.{name}` to its base URL, with http:// or https://."
    return ""
