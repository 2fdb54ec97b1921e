"""An HTTP proxy and a SOCKS5 one on loopback. Whatever host is asked for, they connect to the test's own port."""

import asyncio
from contextlib import asynccontextmanager, suppress
from types import SimpleNamespace
from urllib.parse import urlsplit


async def _http(reader, _writer):
    line = await reader.readline()
    return urlsplit(line.split()[1].decode()).hostname, line


async def _socks5(reader, writer):
    await reader.readexactly((await reader.readexactly(2))[1])
    writer.write(b"\5\0")
    length = (await reader.readexactly(5))[4]
    host = (await reader.readexactly(length + 2))[:-2].decode()
    writer.write(b"\5\0\0\1" + bytes(6))
    return host, b""


async def _copy(reader, writer):
    with suppress(ConnectionError):
        while data := await reader.read(65536):
            writer.write(data)
    writer.close()


@asynccontextmanager
async def proxy_to(port, scheme):
    """Gives its `url`, and the `hosts` that it was asked for."""
    hosts = []

    async def relay(reader, writer):
        host, start = await (_http if scheme == "http" else _socks5)(reader, writer)
        hosts.append(host)
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
        far_writer.write(start)
        await asyncio.gather(_copy(reader, far_writer), _copy(far_reader, writer))

    server = await asyncio.start_server(relay, "127.0.0.1", 0)
    try:
        yield SimpleNamespace(url=f"{scheme}://127.0.0.1:{server.sockets[0].getsockname()[1]}", hosts=hosts)
    finally:
        server.close()
