"""Reading the pages of an open-prompt project."""

import html
import re
from urllib.parse import urljoin, urlsplit

# Besides tags: naming the other kind, and the heading over a release's settings.
UNREAD = re.compile(r"(?i)multiple-choice questions|<h2>Options</h2>|<[^>]*>")
WITHIN = ("/p/", "/items/", "/sources/", "/samples/", "/claims/", "/releases/")


def crawl(client, *starts):
    """One page of each route that links lead to, with its words."""
    routes, waiting = set(), list(starts)
    while waiting:
        url = waiting.pop()
        route = re.sub(r"/(\d+|[2-9b-z]{12})/", "/*/", urlsplit(url).path)
        if route in routes or not route.startswith(WITHIN) or "/download" in route:
            continue
        routes.add(route)
        reply = client.get(url, follow=True)
        assert reply.status_code == 200, url
        if reply["Content-Type"].startswith("text/html"):
            yield url, UNREAD.sub(" ", reply.text)
            here = reply.request["PATH_INFO"]
            waiting += [
                urljoin(here, html.unescape(to)) for to in re.findall(r'<a\s[^>]*href="(.*?)"', reply.text)
            ]
