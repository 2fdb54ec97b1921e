"""Just enough of a bot to exercise the chat page."""

import html
from contextlib import asynccontextmanager

from telegram import ForceReply, InlineKeyboardButton, InlineKeyboardMarkup
from telegram.ext import Application, CallbackQueryHandler, CommandHandler, MessageHandler, filters


@asynccontextmanager
async def running_bot(bot, doctor):
    async def ask(update, context):
        question = html.escape(" ".join(context.args))
        buttons = [
            InlineKeyboardButton("✅ Close", callback_data="close"),
            InlineKeyboardButton("Go private", url=f"{bot.link}?start=hello"),
        ]
        card = f"🩺 <b>Sent to <i>Cardiology</i></b>\n<blockquote>{question}</blockquote>\nSee /help"
        await update.message.reply_html(card, reply_markup=InlineKeyboardMarkup.from_row(buttons))
        await bot.send_message(doctor.id, "Please answer", reply_markup=ForceReply(input_field_placeholder="Answer"))

    async def close(update, _):
        await update.callback_query.answer("Thank you")
        await update.callback_query.edit_message_text(f"Closed by {update.effective_user.first_name}")

    async def echo(update, _):
        parent = update.message.reply_to_message
        await update.effective_chat.send_message(f"Heard {update.message.text} under {parent and parent.text}")

    async def pass_on(update, _):
        await update.message.copy(doctor.id)

    async def send_file(update, _):
        await update.effective_chat.send_document("<script>alert('血糖')</script>".encode(), filename="mine.html")

    async def note_edit(update, _):
        await update.effective_chat.send_message(f"Now {update.edited_message.text or update.edited_message.caption}")

    application = Application.builder().bot(bot).job_queue(None).build()
    application.add_handlers(
        [
            MessageHandler(filters.UpdateType.EDITED_MESSAGE, note_edit),
            CommandHandler("ask", ask),
            CommandHandler("file", send_file),
            CallbackQueryHandler(close),
            MessageHandler(filters.TEXT, echo),
            MessageHandler(filters.PHOTO | filters.VOICE, pass_on),
        ]
    )
    async with application:
        await bot.set_my_commands([("ask", "Ask a question"), ("help", "How it works")])
        await application.updater.start_polling(drop_pending_updates=True)
        await application.start()
        yield
        await application.updater.stop()
        await application.stop()
