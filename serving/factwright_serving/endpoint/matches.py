"""Looks a claim up in the archive, without checking it."""

import asyncio

from starlette.exceptions import HTTPException

from factwright_core.errors import FactwrightError, MediaError
from factwright_serving.endpoint import check_task
from factwright_serving.endpoint.replies import Matches
from factwright_serving.endpoint.requests import AcceptedRequest
from factwright_serving.endpoint.service import Service
from factwright_serving.http.problems import Busy

_AFTER_A_FAILURE = 5


async def look_up(service: Service, owner: str, request: AcceptedRequest) -> Matches:
    """It takes a slot, as a check does."""
    settings = service.config.setup.settings
    if not settings.archive:
        raise HTTPException(409, "This server has no archive to look in. Start it with --archive.")
    if refusal := service.refusal(owner, fast=request.is_fast):
        raise refusal
    slots = service.lanes.of(request.is_fast)
    place = slots.join(owner)
    try:
        async with asyncio.timeout(request.deadline or settings.timeout):
            await slots.acquire(place)
            return Matches(await check_task.match(service.runner, request))
    except MediaError as error:
        raise HTTPException(422, str(error)) from None
    except (FactwrightError, TimeoutError) as error:
        raise Busy(
            503, f"The archive could not be searched: {str(error) or 'time ran out.'}", _AFTER_A_FAILURE
        ) from None
    finally:
        slots.leave(place)
