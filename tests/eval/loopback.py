"""A real Dask scheduler and worker processes, with every port on 127.0.0.1."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

# Both serve a few HTTP routes even with no dashboard, by default on every interface.
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


class Loopback:
    def __enter__(self):
        self._folder = tempfile.TemporaryDirectory()
        self.folder, self.workers = Path(self._folder.name), []
        file = self.folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", str(file))
        while not (file.exists() and file.read_text().rstrip().endswith("}")):
            assert self.scheduler.poll() is None
            time.sleep(0.05)
        self.address = json.loads(file.read_text())["address"]
        return self

    def __exit__(self, *_):
        for process in (*self.workers, self.scheduler):
            process.kill()
            process.wait()
        self._folder.cleanup()

    def add_worker(self, variables=None, before=()):
        """Start one with a single thread. `before` is a command that runs it, such as taskset."""
        options = ("--nthreads", "1", "--no-nanny", "--local-directory", str(self.folder))
        self.workers.append(self._start("worker", self.address, *options, variables=variables, before=before))

    def wait_for_workers(self):
        from distributed import Client

        with Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(sum(worker.poll() is None for worker in self.workers), timeout=120)

    def _start(self, *arguments, variables=None, before=()):
        command = [*before, sys.executable, "-m", "dask", *arguments, *LOOPBACK]
        variables = os.environ | (variables or {})
        return subprocess.Popen(command, cwd=self.folder, env=variables, stderr=subprocess.DEVNULL)
