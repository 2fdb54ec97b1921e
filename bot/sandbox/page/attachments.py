"""Photos and voice notes that a visitor sends, and the files that the page shows."""

import io
import re
from contextlib import suppress
from typing import Annotated, Literal

import av
from pydantic import Base64Bytes, BaseModel, Field, field_validator

from bot.sandbox.message import ChatMessage
from bot.sandbox.wire import Json
from bot.sandbox.world import World

MAX_BYTES = 10_000_000

# A file's type is told from its first bytes. Anything else is served as text, so that no file can run as a page.
_SIGNATURES = {
    rb"\x89PNG\r\n": "image/png",
    rb"\xff\xd8\xff": "image/jpeg",
    rb"GIF8[79]a": "image/gif",
    rb"RIFF....WEBP": "image/webp",
    rb"RIFF....WAVE": "audio/wav",
    rb"OggS": "audio/ogg",
}


def content_type(content: bytes) -> str:
    types = (name for signature, name in _SIGNATURES.items() if re.match(signature, content, re.DOTALL))
    return next(types, "text/plain; charset=utf-8")


class Photo(BaseModel):
    kind: Literal["photo"]
    content: Base64Bytes

    @field_validator("content")
    @classmethod
    def _is_a_picture(cls, content: bytes) -> bytes:
        if len(content) > MAX_BYTES or not content_type(content).startswith("image/"):
            raise ValueError(f"Choose a JPEG, PNG, WebP or GIF picture of up to {MAX_BYTES // 10**6} MB.")
        return content

    def fields(self, world: World) -> Json:
        return {"photo": [world.keep_file(self.content) | {"width": 0, "height": 0}]}


class Voice(BaseModel):
    kind: Literal["voice"]
    content: Base64Bytes

    @field_validator("content")
    @classmethod
    def _is_a_recording(cls, content: bytes) -> bytes:
        _seconds(content)
        return content

    def fields(self, world: World) -> Json:
        return {"voice": world.keep_file(self.content) | {"duration": _seconds(self.content)}}


Attachment = Annotated[Photo | Voice, Field(discriminator="kind")]


def _seconds(content: bytes) -> int:
    with suppress(av.FFmpegError):
        if len(content) <= MAX_BYTES and content_type(content).startswith("audio/"):
            with av.open(io.BytesIO(content), "r") as recording:
                return round((recording.duration or 0) / av.time_base)
    raise ValueError(f"A voice note must be an Ogg or WAV recording of up to {MAX_BYTES // 10**6} MB.")


def attachment_of(message: ChatMessage) -> Json | None:
    """Returns the message's photo, voice note or file, as the page draws it."""
    for kind, name in (("photo", "Photo"), ("voice", "Voice note"), ("document", "File")):
        if file := message.extra_fields.get(kind):
            # A photo is a list of its sizes.
            file = file[-1] if isinstance(file, list) else file
            return {"kind": kind, "name": file.get("file_name", name), "url": f"/page/files/{file['file_id']}"}
    return None
