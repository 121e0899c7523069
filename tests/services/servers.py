"""PostgreSQL and Redis of our own, on free loopback ports."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import uuid
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, Self

import psutil
import psycopg
import redis

from tests.server import wait_until

PASSWORD = "staffroom-secret"


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def postgresql_folder() -> Path | None:
    """Debian keeps the server's programs off the PATH."""
    if found := shutil.which("initdb"):
        return Path(found).resolve().parent
    versions = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    return max((path.parent for path in versions), key=lambda path: float(path.parent.name), default=None)


class Server(ABC):
    process: subprocess.Popen[bytes] | None = None
    stop_signal = signal.SIGTERM

    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="progtutor-server-"))
        self.port = free_port()
        self.account: dict[str, Any] = {}

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *exception: object) -> None:
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    @abstractmethod
    def command(self) -> list[object]: ...

    @abstractmethod
    def answers(self) -> bool: ...

    def start(self) -> Self:
        log = self.folder / "log"
        with log.open("w") as output:
            self.process = process = subprocess.Popen(
                list(map(str, self.command())), cwd=self.folder, stdout=output, stderr=output, **self.account
            )

        def ready() -> bool:
            assert process.poll() is None, log.read_text()
            return self.answers()

        wait_until(ready)
        return self

    def stop(self) -> None:
        if self.process and self.process.poll() is None:
            children = psutil.Process(self.process.pid).children()
            self.process.send_signal(self.stop_signal)
            self.process.wait(60)
            psutil.wait_procs(children, 10)

    def restart(self) -> None:
        self.stop()
        self.start()


class PostgreSQL(Server):
    # Its fast shutdown, which cuts off the clients.
    stop_signal = signal.SIGINT

    def __init__(self, durable: bool = False) -> None:
        super().__init__()
        self.durable = durable
        self.programs = postgresql_folder() or Path()
        (self.folder / "password").write_text(PASSWORD)
        if os.geteuid() == 0:
            # It refuses to run as root.
            self.account = {"user": "nobody", "extra_groups": []}
            shutil.chown(self.folder, "nobody")
        initdb = [str(self.programs / "initdb"), "data", "--no-sync", "--encoding=UTF8", "--locale=C.UTF-8"]
        login = ["--username=school", "--pwfile=password", "--auth=password"]
        subprocess.run([*initdb, *login], cwd=self.folder, check=True, capture_output=True, **self.account)

    def command(self) -> list[object]:
        options = {"listen_addresses": "127.0.0.1", "unix_socket_directories": "", "max_connections": 200}
        if not self.durable:
            options |= {"fsync": "off", "full_page_writes": "off"}
        flags = [f"--{name}={value}" for name, value in options.items()]
        return [self.programs / "postgres", "-D", "data", "-p", self.port, *flags]

    def url(self, database: str = "postgres") -> str:
        return f"postgresql://school:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def answers(self) -> bool:
        try:
            psycopg.connect(self.url()).close()
        except psycopg.OperationalError:
            return False
        return True

    def new_database(self) -> str:
        """The URL of an empty one."""
        name = f"school_{uuid.uuid4().hex[:12]}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)


class Redis(Server):
    """It saves nothing, so a restart empties it."""

    @property
    def url(self) -> str:
        return f"redis://:{PASSWORD}@127.0.0.1:{self.port}/0"

    def command(self) -> list[object]:
        address: list[object] = ["--bind", "127.0.0.1", "--port", self.port]
        return ["redis-server", *address, "--save", "", "--requirepass", PASSWORD]

    def answers(self) -> bool:
        try:
            with redis.Redis.from_url(self.url) as client:
                return bool(client.ping())
        except redis.RedisError:
            return False
