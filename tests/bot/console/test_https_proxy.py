import asyncio
import os
import shutil
import socket

import pytest
from playwright.async_api import expect

from tests.bot.community import EMERGENCY
from tests.bot.console.visiting import click, refresh, sign_in

# The operators' site block, with Caddy kept to loopback and to a certificate that it installs nowhere.
CADDYFILE = """
{{
    admin off
    auto_https disable_redirects
    local_certs
    skip_install_trust
}}
localhost:{port} {{
    bind 127.0.0.1
    reverse_proxy {console}
}}
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@pytest.fixture
async def https_url(c, tmp_path):
    if not (caddy := shutil.which("caddy")):
        pytest.fail("This test needs `caddy` on PATH. Run tests/install-programs.", pytrace=False)
    port = free_port()
    await c.restart({"console_url": f"https://localhost:{port}"})
    (config := tmp_path / "Caddyfile").write_text(CADDYFILE.format(port=port, console=c.service.url))
    env = {"PATH": os.environ["PATH"], "HOME": str(tmp_path)}
    with (log := tmp_path / "caddy.log").open("w") as output:
        process = await asyncio.create_subprocess_exec(caddy, "run", "--config", config, env=env, stderr=output)
    try:
        await c.sandbox.until(lambda: "certificate obtained" in log.read_text(), timeout=30)
        yield f"https://localhost:{port}"
    finally:
        process.kill()
        await process.wait()


async def test_the_console_works_behind_caddy(c, page, https_url):
    page = await page.context.browser.new_page(ignore_https_errors=True)
    await sign_in(c, page)
    (cookie,) = await page.context.cookies()
    assert cookie["secure"] and cookie["httpOnly"]
    await c.say(c.patient, EMERGENCY)
    await refresh(page)
    assert await click(c, page, "Take this") == "It is yours."
    assert page.url == f"{https_url}/"
    for link in await page.get_by_role("navigation").first.get_by_role("link").all():
        async with page.expect_navigation() as navigation:
            await link.click()
        assert (await navigation.value).ok and page.url.startswith(https_url)
    await page.get_by_role("button", name="Sign out").click()
    await expect(page.get_by_text("send /console to the bot")).to_be_visible()
