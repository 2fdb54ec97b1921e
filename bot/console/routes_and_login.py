"""Signing in, and what every page and form goes through."""

import hmac
import secrets
from collections.abc import Awaitable, Callable, Iterator
from functools import partial

from aiohttp import web

from bot.console import (
    departments,
    forms,
    library,
    log,
    models,
    overview,
    people,
    questions,
    report,
    report_emergencies,
    review,
    rota,
    thread,
)
from bot.console.held_reasons import HeldReasons
from bot.console.rendering import HEADERS, render
from bot.console.request import ConsoleRequest, Page
from bot.console.sessions import SESSION_LIFETIME, Session, find_link, find_session, redeem
from bot.console.spreadsheet import Spreadsheet, as_csv
from bot.console.submissions import Submission, Submissions
from bot.core.audit_log import log_action
from bot.core.clock import zone_from_name
from bot.matching.live_engines import EngineContext
from bot.runtime.transactions import TransactionRunner
from storage.tables.moderation import LoginToken

COOKIE = "carerelay-session"

PAGES: dict[str, Callable[[ConsoleRequest], Page]] = {
    "/": review.worklist_page,
    "/threads/{number}": thread.thread_page,
    "/questions": questions.search_page,
    "/questions/{row}": questions.imported_page,
    "/people": people.people_page,
    "/people/departments": people.departments_page,
    "/departments": departments.departments_page,
    "/library": library.library_page,
    "/rota": rota.rota_page,
    "/log": log.log_page,
    "/overview": overview.overview_page,
    "/report": report.report_page,
    "/report/emergencies": report_emergencies.emergencies_page,
    "/models": models.models_page,
}

Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]


async def _fields(request: web.Request) -> dict[str, str]:
    return {name: value for name, value in (await request.post()).items() if isinstance(value, str)}


def _page_id() -> str:
    return secrets.token_urlsafe(16)


def _html(text: str, status: int = 200) -> web.Response:
    return web.Response(text=text, status=status, content_type="text/html", headers=HEADERS)


def _see(location: str) -> web.Response:
    return web.Response(status=303, headers=HEADERS | {"Location": location})


class Console:
    def __init__(self, runner: TransactionRunner, reader: TransactionRunner) -> None:
        self._runner = runner
        self._reader = reader
        self._submissions = Submissions(runner)
        self._held_reasons = HeldReasons(runner, reader)

    def routes(self) -> list[web.RouteDef]:
        return [
            *(web.get(path, self._signed_in(partial(self._show, page))) for path, page in PAGES.items()),
            web.get("/questions.csv", self._signed_in(self._export)),
            web.get("/report.csv", self._signed_in(partial(self._download, report.spreadsheet))),
            web.post("/do/{action}", self._signed_in(self._act)),
            web.post("/logout", self._signed_in(self._log_out)),
            # A link is redeemed by POST, so that a preview or a virus scanner that opens it does not use it up.
            web.get("/login/{secret}", self._offer_login),
            web.post("/login/{secret}", self._log_in),
        ]

    def _signed_in(self, handle: Callable[[web.Request, Session], Awaitable[web.StreamResponse]]) -> Handler:
        async def guarded(request: web.Request) -> web.StreamResponse:
            if (session := await self._session(request)) is None:
                return await self._door(request, None)
            if request.method == "POST":
                given = (await _fields(request)).get("csrf", "").encode(errors="replace")
                if not hmac.compare_digest(given, session.csrf.encode()):
                    return await self._show(lambda _: ("out_of_date", {}), request, session, status=403)
            return await handle(request, session)

        return guarded

    async def _session(self, request: web.Request) -> Session | None:
        return await self._reader.read(partial(find_session, request.cookies.get(COOKIE, "")))

    async def _door(self, request: web.Request, link: LoginToken | None) -> web.Response:
        def draw(ctx: EngineContext) -> str:
            tag = ctx.i18n.language_of(link.moderator) if link else request.headers.get("Accept-Language", "")[:2]
            shown = {"open": link is not None, "lost_form": request.path.startswith("/do/"), "page_id": _page_id()}
            return render("door", ctx.i18n.catalogues.translator(tag), None, language=tag or "en", **shown)

        return _html(await self._reader.read(draw), 200 if link else 401)

    async def _offer_login(self, request: web.Request) -> web.Response:
        link = await self._reader.read(partial(find_link, request.match_info["secret"]))
        return await (self._door(request, link) if link else self._after_spent_link(request))

    async def _after_spent_link(self, request: web.Request) -> web.Response:
        return _see("/") if await self._session(request) else await self._door(request, None)

    async def _log_in(self, request: web.Request) -> web.Response:
        page_id = (await _fields(request)).get("page_id", "")
        if (secret := await self._runner.write(partial(redeem, request.match_info["secret"], page_id))) is None:
            return await self._after_spent_link(request)
        secure = await self._reader.read(lambda ctx: ctx.bot.console_url.startswith("https:"))
        response = _see("/")
        lifetime = int(SESSION_LIFETIME.total_seconds())
        response.set_cookie(COOKIE, secret, max_age=lifetime, httponly=True, samesite="Lax", secure=secure)
        return response

    async def _log_out(self, _request: web.Request, session: Session) -> web.Response:
        await self._runner.write(lambda ctx: ctx.store.login_tokens.end_all(session.moderator))
        response = _see("/")
        response.del_cookie(COOKIE)
        return response

    async def _show(
        self, page: Callable[[ConsoleRequest], Page], request: web.Request, session: Session, status: int = 200
    ) -> web.Response:
        # A page that refreshes itself must not take the notice that another tab is waiting for.
        notice = None if "X-Refresh" in request.headers else self._submissions.take_notice(session.moderator)
        extra = {"why_held": await self._held_reasons.by_text()} if page is review.worklist_page else {}

        def draw(ctx: EngineContext) -> str:
            ctx.settings.reload()
            signed_in = ConsoleRequest(ctx, session.moderator, {**request.query, **request.match_info})
            template, shown = page(signed_in)
            frame = {"csrf": session.csrf, "page_id": _page_id(), "here": request.raw_path, "notice": notice} | extra
            language = ctx.i18n.language_of(session.moderator) or "en"
            zone = zone_from_name(ctx.policy.time_zone)
            return render(template, signed_in.translate, zone, language=language, request=signed_in, **frame, **shown)

        # A thread's page ranks helpers, and the engines belong to the main thread.
        return _html(await (self._runner if page is thread.thread_page else self._reader).read(draw), status)

    async def _act(self, request: web.Request, session: Session) -> web.Response:
        if (action := request.match_info["action"]) not in forms.ACTIONS:
            raise web.HTTPNotFound
        fields = await _fields(request)
        notice = await self._submissions.submit(Submission(session.moderator, action, fields))
        back = notice.page or fields.get("back", "/")
        return _see(back if forms.is_own_path(back) else "/")

    async def _export(self, request: web.Request, session: Session) -> web.StreamResponse:
        await self._runner.write(lambda ctx: log_action(ctx, session.moderator, "export"))
        return await self._download(questions.spreadsheet, request, session)

    async def _download(self, sheet: Spreadsheet, request: web.Request, session: Session) -> web.StreamResponse:
        def begin(ctx: EngineContext) -> Iterator[str]:
            ctx.settings.reload()
            return as_csv(sheet(ConsoleRequest(ctx, session.moderator, request.query)))

        batches = await self._reader.read(begin)
        # Before the headers go, so that a bad filter can still be refused.
        text = await self._reader.read(lambda _: next(batches, None))
        attachment = {
            "Content-Type": "text/csv; charset=utf-8",
            "Content-Disposition": f"attachment; filename={request.path.removeprefix('/')}",
        }
        response = web.StreamResponse(headers=HEADERS | attachment)
        await response.prepare(request)
        while text is not None:
            await response.write(text.encode())
            text = await self._reader.read(lambda _: next(batches, None))
        return response
