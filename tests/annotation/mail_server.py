"""A loopback SMTP server that takes mail only over TLS, and from one account."""

import socketserver
import ssl
import subprocess
import threading
from base64 import b64decode

from tests import needs

USER, PASSWORD = "me@example.org", "p/w:d@1"


def make_certificate(folder):
    """Self-signed, for 127.0.0.1."""
    command = "req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -keyout key.pem -out cert.pem"
    names = "-subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    arguments = [needs.program("openssl"), *command.split(), *names.split()]
    subprocess.run(arguments, cwd=folder, check=True, capture_output=True)
    return folder / "cert.pem", folder / "key.pem"


class _Session(socketserver.BaseRequestHandler):
    def handle(self):
        self.lines, self.signed_in = self.request.makefile("rb"), False
        try:
            if self.server.scheme == "smtp+ssl":
                self.secure()
            self.say("220 ready")
            while line := self.lines.readline().decode().strip():
                self.obey(*line.split())
        except OSError:
            # The client did not trust the certificate, or hung up.
            pass
        finally:
            self.lines.close()
            self.request.close()

    def say(self, text):
        self.request.sendall(f"{text}\r\n".encode())

    def secure(self):
        self.lines.close()
        self.request = self.server.context.wrap_socket(self.request, server_side=True)
        self.lines = self.request.makefile("rb")

    def obey(self, verb, *words):
        secured = isinstance(self.request, ssl.SSLSocket)
        match verb.upper():
            case "EHLO":
                self.say(f"250-test\r\n250 {'AUTH PLAIN' if secured else 'STARTTLS'}")
            case "STARTTLS":
                self.say("220 go ahead")
                self.secure()
            case "AUTH":
                self.server.logins += 1
                self.signed_in = secured and b64decode(words[1]).decode() == f"\0{USER}\0{PASSWORD}"
                self.say("235 welcome" if self.signed_in else "535 wrong password")
            case "QUIT":
                self.say("221 bye")
            case _ if not self.signed_in:
                self.say("530 sign in first")
            case "RCPT":
                self.server.recipients.append(words[0][4:-1])
                self.say(self.server.verdict_on_recipient)
            case "DATA":
                self.say("354 go on")
                self.server.received.append(b"".join(iter(self.lines.readline, b".\r\n")).decode())
                self.say("250 taken")
            case _:
                self.say("250 ok")


class MailServer(socketserver.TCPServer):
    def __init__(self, scheme, certificate, key):
        super().__init__(("127.0.0.1", 0), _Session)
        self.scheme, self.logins, self.recipients, self.received = scheme, 0, [], []
        self.verdict_on_recipient = "250 ok"
        self.context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.context.load_cert_chain(certificate, key)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()
