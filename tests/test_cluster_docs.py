"""The commands of docs/cluster.md, with every machine being this one."""

import http.client
import os
import re
import shlex
import subprocess
import sys
from contextlib import ExitStack, closing
from operator import attrgetter
from pathlib import Path

import distributed

PAGE = (Path(__file__).parent.parent / "docs" / "cluster.md").read_text("utf-8")


def test_dasks_web_servers_are_local_and_serve_nothing(tmp_path):
    env = os.environ | dict(re.findall(r"(DASK_\w+_ROUTES)='(.*?)'", PAGE.partition("###")[0]))
    found = ["--host", "127.0.0.1", "--scheduler-file", tmp_path / "scheduler.json"]
    more = {"scheduler": ["--port", "0"], "worker": ["--no-nanny", "--local-directory", tmp_path]}
    with ExitStack() as running:
        for role, options in more.items():
            line = re.search(rf"^dask {role} .*head-node\S* (.*)", PAGE, re.MULTILINE)[1]
            assert "--dashboard-address 127.0.0.1:0" in line
            command = [sys.executable, "-m", "dask", role, *shlex.split(line, comments=True)]
            process = running.enter_context(subprocess.Popen([*command, *found, *options], env=env))
            running.callback(process.kill)
        client = running.enter_context(distributed.Client(scheduler_file=found[-1], timeout=60))
        client.wait_for_workers(1, timeout=60)
        where = attrgetter("http_server.address", "http_server.port")
        servers = [
            client.run_on_scheduler(lambda dask_scheduler: where(dask_scheduler)),
            *client.run(lambda dask_worker: where(dask_worker)).values(),
        ]
        assert [host for host, _ in servers] == ["127.0.0.1"] * 2
        for _, port in servers:
            for page in ("/health", "/json/counts.json", "/info/main/logs.html"):
                with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
                    connection.request("GET", page)
                    assert connection.getresponse().status == 404
