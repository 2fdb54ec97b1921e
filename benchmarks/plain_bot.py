"""The baseline: the least that a bot on the usual libraries could do. It stores nothing, and ranks nobody.

Each message gets one forward pass in transformers. A private one goes on to the owner, under the nearest department.
"""

import os
import sys

import torch
from telegram import Update
from telegram.ext import Application, MessageHandler, filters
from transformers import AutoModel, AutoTokenizer

from engines.lexicon.lexicon import BUILT_IN
from engines.text.encoder_cache import DEFAULT_ENCODER, fetch_encoder


class PlainEncoder:
    def __init__(self) -> None:
        source = fetch_encoder(DEFAULT_ENCODER)
        self._tokenizer = AutoTokenizer.from_pretrained(source)
        self._model = AutoModel.from_pretrained(source)

    @torch.inference_mode()
    def __call__(self, text: str) -> torch.Tensor:
        return self._model(**self._tokenizer(text, truncation=True, return_tensors="pt")).last_hidden_state[0].mean(0)


def main() -> None:
    embed = PlainEncoder()
    departments = torch.stack([embed(name) for name in BUILT_IN])

    async def route(update: Update, _context: object) -> None:
        department = BUILT_IN[int(torch.cosine_similarity(departments, embed(update.message.text)).argmax())]
        if update.message.chat_id > 0:
            await update.get_bot().send_message(os.environ["CARERELAY_OWNER"], f"{department}: {update.message.text}")

    async def announce(_application: object) -> None:
        print("The plain bot is ready.", file=sys.stderr, flush=True)

    builder = Application.builder().token(os.environ["CARERELAY_TOKEN"]).post_init(announce)
    application = builder.base_url(os.environ["CARERELAY_API_URL"] + "/bot").build()
    application.add_handler(MessageHandler(filters.TEXT & ~filters.COMMAND, route))
    application.run_polling()


if __name__ == "__main__":
    main()
