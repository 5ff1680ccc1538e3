import tempfile

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request

from annotation.api.base import Download
from review import downloads
from review.pay import payees, periods

FORMAT = OpenApiParameter("extension", location="path", enum=["csv", "xlsx"])
FILE = {(200, "application/octet-stream"): OpenApiTypes.BINARY}
OWN_PAY = ("earnings", "ledger", "statements")


def table_file(rows: downloads.Rows, name: str, extension: str) -> FileResponse:
    # The response closes it.
    stream = tempfile.TemporaryFile()  # noqa: SIM115
    try:
        downloads.write(rows, stream, extension)
    except BaseException:
        stream.close()
        raise
    stream.seek(0)
    return FileResponse(stream, as_attachment=True, filename=f"{name}.{extension}")


@extend_schema(tags=["progress"])
class TableView(Download):
    @extend_schema(
        summary="Download a table. It takes the query parameters of its own list",
        parameters=[
            OpenApiParameter("name", location="path", enum=list(downloads.TABLES)),
            FORMAT,
            OpenApiParameter("locale"),
        ],
        responses=FILE,
    )
    def get(self, request: Request, slug: str, name: str, extension: str) -> FileResponse:
        member = payees.enter(self.actor, slug) if name in OWN_PAY else self.enter(slug)
        return table_file(downloads.TABLES[name](member, request.query_params), f"{slug}-{name}", extension)


@extend_schema(tags=["pay"])
class Payout(Download):
    @extend_schema(summary="Download a period's payout file", parameters=[FORMAT], responses=FILE)
    def get(self, request: Request, slug: str, number: int, extension: str) -> FileResponse:
        member = self.enter(slug)
        rows = downloads.payout(member, {}, periods.period(member, number).number)
        return table_file(rows, f"{slug}-payout-{number}", extension)
