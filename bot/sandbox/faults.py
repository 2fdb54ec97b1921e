"""Failures and delays that a test injects."""

from dataclasses import dataclass
from http import HTTPStatus
from typing import Generic, TypeVar

from bot.sandbox.wire import ApiError, Json

Effect = TypeVar("Effect")


@dataclass(frozen=True)
class Delay:
    seconds: float
    accepted: bool


@dataclass(frozen=True)
class Failure:
    status: int
    retry_after: int | None
    description: str | None

    def refusal(self) -> ApiError:
        if self.retry_after is not None or self.status == HTTPStatus.TOO_MANY_REQUESTS:
            refusal = ApiError.too_many_requests(self.retry_after or 1)
        else:
            refusal = ApiError(self.status, HTTPStatus(self.status).phrase)
        return ApiError(refusal.status, self.description or refusal.description, **refusal.parameters)


@dataclass
class Fault(Generic[Effect]):
    effect: Effect
    method: str
    chat_id: int | None
    times: int | None

    def applies_to(self, method: str, parameters: Json) -> bool:
        return self.times != 0 and self.method == method and self.chat_id in (None, parameters.get("chat_id"))


def next_effect(faults: list[Fault[Effect]], method: str, parameters: Json) -> Effect | None:
    for fault in faults:
        if fault.applies_to(method, parameters):
            if fault.times is not None:
                fault.times -= 1
            return fault.effect
    return None
