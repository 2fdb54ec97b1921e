"""What travels between a bot and the Bot API: errors, optional fields and addresses."""

import time
from ipaddress import ip_address
from typing import Any, Self

from yarl import URL

Json = dict[str, Any]


class ApiError(Exception):
    def __init__(self, status: int, description: str, **parameters: int) -> None:
        super().__init__(description)
        self.status = status
        self.description = description
        self.parameters = parameters

    @classmethod
    def bad_request(cls, reason: str, **parameters: int) -> Self:
        return cls(400, f"Bad Request: {reason}", **parameters)

    @classmethod
    def forbidden(cls, reason: str) -> Self:
        return cls(403, f"Forbidden: {reason}")

    @classmethod
    def too_many_requests(cls, retry_after: int) -> Self:
        return cls(429, f"Too Many Requests: retry after {retry_after}", retry_after=retry_after)

    def as_json(self) -> Json:
        return present(
            ok=False, error_code=self.status, description=self.description, parameters=self.parameters or None
        )


def present(**fields: Any) -> Json:
    """Returns the fields that are set. Telegram never sends null."""
    return {name: value for name, value in fields.items() if value is not None}


def unix_time() -> int:
    return int(time.time())


def is_on_loopback(url: str) -> bool:
    try:
        parts = URL(url)
        host = parts.host or ""
        return parts.scheme in ("http", "https") and (host == "localhost" or ip_address(host).is_loopback)
    except ValueError:
        return False
