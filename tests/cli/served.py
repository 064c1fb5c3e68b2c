"""Starts `hotspan view`, and asks it as its page does."""
import base64
import gzip
import http.client
import json
import os
import re
import subprocess
from urllib.parse import urlencode, urlsplit

from support import COMMAND, TestCase


def table(found):
    """A table of an answer has its column names first."""
    return [dict(zip(found[0], row)) for row in found[1:]]


class Server:
    def __init__(self, *words, env=None, opens=False, **options):
        self.process = subprocess.Popen([*COMMAND, "view", *["--no-open"] * (not opens), *map(str, words)], text=True,
                                        stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                                        env={**os.environ, **(env or {})}, **options)
        self.address = self.process.stdout.readline().strip()
        if not self.address:
            raise AssertionError(f"view did not start: {self.process.communicate()[1]}")
        self.port, self.root = urlsplit(self.address).port, urlsplit(self.address).path

    def end(self):
        """The exit status and the messages."""
        if self.process.returncode is None:
            self.process.terminate()
            self.messages = self.process.communicate(timeout=60)[1]
        return self.process.returncode, self.messages

    def fetch(self, path, method="GET", body=None, **headers):
        """The status, the body and the headers."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        try:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            return response.status, response.read(), response.headers
        finally:
            connection.close()

    def ask(self, kind, **parameters):
        status, body, _ = self.fetch(f"{self.root}{kind}?{urlencode(parameters)}")
        if status != 200:
            raise AssertionError(f"{kind} {parameters}: {status} {body}")
        return json.loads(body)

    def data(self):
        packed = re.search(rb'id="data">(.*?)</script>', self.fetch(self.root)[1], re.S)[1]
        return json.loads(gzip.decompress(base64.b64decode(packed)))

    def charts(self):
        """With their lanes' pid, tid and track."""
        data = self.data()
        return [{**chart, **lane} for chart, lane in zip(table(data["charts"]), table(data["lanes"]))]

    def bars(self, start, end, pixels, chart=0, **more):
        """Each is (depth, start, dur, name, count, busy)."""
        answer = self.ask("bars", charts=chart, start=start, end=end, pixels=pixels, **more)
        numbers = answer["bars"][0]
        return sorted((depth, at, dur, answer["frames"][frame][0], count, busy)
                      for depth, frame, at, dur, count, busy in zip(*[iter(numbers)] * 6))

    def functions(self, **parameters):
        """Each is (name, self, total)."""
        answer = self.ask("panel", **parameters)
        return sorted((answer["frames"][frame][0], *times[:2]) for frame, *times in answer["panels"][0]["functions"])


class ServedCase(TestCase):
    def serve(self, *words, **options):
        """It must end cleanly after the test, which is how the sanitizers are heard."""
        server = Server(*words, **options)
        self.addCleanup(lambda: self.assertEqual(server.end()[0], 0, server.messages))
        return server
