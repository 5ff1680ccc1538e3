from tests.matrix.scene import SIGNED_IN, Route, nothing

ROUTES = [
    Route("api_ping", "GET", nothing, SIGNED_IN),
]
