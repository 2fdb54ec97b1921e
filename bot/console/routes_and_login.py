"""Signing in, and what every page and form goes through."""

import hashlib
import hmac
from collections.abc import Awaitable, Callable
from datetime import timedelta
from functools import partial

from aiohttp import web

from bot.console import forms, models, overview, people, questions, review, thread
from bot.console.rendering import HEADERS, render
from bot.console.request import ConsoleRequest, Page
from bot.core.audit_log import log_action
from bot.core.clock import zone_from_name
from bot.core.context import ReadContext
from bot.core.permissions import Refusal
from bot.core.translation import N_
from bot.matching.live_engines import EngineContext
from bot.runtime.transactions import TransactionRunner
from storage.tables.moderation import LoginToken, TokenKind

COOKIE = "carerelay-session"
SESSION_LIFETIME = timedelta(hours=12)

PAGES: dict[str, Callable[[ConsoleRequest], Page]] = {
    "/": review.worklist_page,
    "/threads/{number}": thread.thread_page,
    "/questions": questions.search_page,
    "/questions/{row}": questions.imported_page,
    "/people": people.people_page,
    "/log": people.log_page,
    "/overview": overview.overview_page,
    "/models": models.models_page,
}

Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]


def _valid(kind: TokenKind, secret: str, ctx: ReadContext) -> LoginToken | None:
    found = ctx.store.login_tokens.valid(kind, secret, ctx.clock())
    return found if found and found.moderator in ctx.roles.moderators() else None


def _csrf_token(request: web.Request) -> str:
    return hashlib.sha256(f"csrf:{request.cookies.get(COOKIE)}".encode(errors="replace")).hexdigest()


def _html(text: str, status: int = 200) -> web.Response:
    return web.Response(text=text, status=status, content_type="text/html", headers=HEADERS)


def _see(location: str) -> web.Response:
    return web.Response(status=303, headers=HEADERS | {"Location": location})


class Console:
    def __init__(self, runner: TransactionRunner, reader: TransactionRunner) -> None:
        self._runner = runner
        self._reader = reader
        self._notices: dict[int, str] = {}

    def routes(self) -> list[web.RouteDef]:
        return [
            *(web.get(path, self._signed_in(partial(self._show, page))) for path, page in PAGES.items()),
            web.get("/questions.csv", self._signed_in(self._export)),
            web.post("/do/{action}", self._signed_in(self._act)),
            web.post("/logout", self._signed_in(self._log_out)),
            # A link is redeemed by POST, so that a preview or a virus scanner that opens it does not use it up.
            web.get("/login/{secret}", self._offer_login),
            web.post("/login/{secret}", self._log_in),
        ]

    def _signed_in(self, handle: Callable[[web.Request, LoginToken], Awaitable[web.StreamResponse]]) -> Handler:
        async def guarded(request: web.Request) -> web.StreamResponse:
            session = await self._reader.read(partial(_valid, "session", request.cookies.get(COOKIE, "")))
            if session is None:
                return await self._door(request, None)
            if request.method == "POST":
                given = str((await request.post()).get("csrf", "")).encode(errors="replace")
                if not hmac.compare_digest(given, _csrf_token(request).encode()):
                    raise web.HTTPForbidden(text="That form is out of date. Go back, and reload the page.")
            return await handle(request, session)

        return guarded

    async def _door(self, request: web.Request, link: LoginToken | None) -> web.Response:
        def draw(ctx: EngineContext) -> str:
            tag = ctx.i18n.language_of(link.moderator) if link else request.headers.get("Accept-Language", "")[:2]
            return render("door", ctx.i18n.catalogues.translator(tag), language=tag or "en", open=link is not None)

        return _html(await self._reader.read(draw), 200 if link else 401)

    async def _offer_login(self, request: web.Request) -> web.Response:
        return await self._door(request, await self._reader.read(partial(_valid, "link", request.match_info["secret"])))

    async def _log_in(self, request: web.Request) -> web.Response:
        def redeem(ctx: EngineContext) -> tuple[str, bool] | None:
            if (link := _valid("link", request.match_info["secret"], ctx)) is None:
                return None
            ctx.store.login_tokens.remove(link)
            log_action(ctx, link.moderator, "sign-in")
            secret = ctx.store.login_tokens.issue("session", link.moderator, ctx.clock() + SESSION_LIFETIME)
            return secret, ctx.bot.console_url.startswith("https:")

        if (redeemed := await self._runner.write(redeem)) is None:
            return await self._door(request, None)
        (secret, secure) = redeemed
        response = _see("/")
        lifetime = int(SESSION_LIFETIME.total_seconds())
        response.set_cookie(COOKIE, secret, max_age=lifetime, httponly=True, samesite="Lax", secure=secure)
        return response

    async def _log_out(self, _request: web.Request, session: LoginToken) -> web.Response:
        await self._runner.write(lambda ctx: ctx.store.login_tokens.end_all(session.moderator))
        response = _see("/")
        response.del_cookie(COOKIE)
        return response

    async def _show(
        self, page: Callable[[ConsoleRequest], Page], request: web.Request, session: LoginToken
    ) -> web.Response:
        notice = self._notices.pop(session.moderator, "")

        def draw(ctx: EngineContext) -> str:
            ctx.settings.reload()
            signed_in = ConsoleRequest(ctx, session.moderator, {**request.query, **request.match_info})
            template, shown = page(signed_in)
            frame = {"csrf": _csrf_token(request), "here": request.path_qs, "notice": notice, "request": signed_in}
            language = ctx.i18n.language_of(session.moderator) or "en"
            zone = zone_from_name(ctx.policy.time_zone)
            return render(template, signed_in.translate, zone, language=language, **frame, **shown)

        # A thread's page ranks helpers, and the engines belong to the main thread.
        return _html(await (self._runner if page is thread.thread_page else self._reader).read(draw))

    async def _act(self, request: web.Request, session: LoginToken) -> web.Response:
        if (action := forms.ACTIONS.get(request.match_info["action"])) is None:
            raise web.HTTPNotFound
        fields = {name: value for name, value in (await request.post()).items() if isinstance(value, str)}

        def perform(ctx: EngineContext) -> str:
            try:
                # Checked again here, where it cannot change before the action commits.
                if session.moderator not in ctx.roles.moderators():
                    raise Refusal(N_("Only a moderator can do that."))
                outcome = action(ConsoleRequest(ctx, session.moderator, fields))
            except Refusal as refusal:
                outcome = str(refusal)
            return ctx.i18n.translate(outcome, session.moderator)

        self._notices[session.moderator] = await self._runner.write(perform)
        back = fields.get("back", "/")
        return _see(back if forms.is_own_path(back) else "/")

    async def _export(self, request: web.Request, session: LoginToken) -> web.StreamResponse:
        await self._runner.write(lambda ctx: log_action(ctx, session.moderator, "export"))
        attachment = {
            "Content-Type": "text/csv; charset=utf-8",
            "Content-Disposition": "attachment; filename=questions.csv",
        }
        response = web.StreamResponse(headers=HEADERS | attachment)
        await response.prepare(request)
        before: int | None = 0
        while before is not None:
            rows, before = await self._reader.read(
                partial(questions.csv_rows, session.moderator, request.query, before)
            )
            await response.write(rows.encode())
        return response
