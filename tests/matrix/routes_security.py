from tests.matrix.scene import EVERYONE, FOUNDERS, SIGNED_IN, Route, nothing

ROUTES = [
    Route("login_code", "GET POST", nothing, EVERYONE),
    Route("language", "GET POST", nothing, SIGNED_IN),
    Route("login_demo", "POST", nothing, EVERYONE),
    *(Route(name, "GET", nothing, SIGNED_IN) for name in ("api_ping", "api_second_step")),
    Route("second_step", "GET POST", nothing, FOUNDERS, SIGNED_IN),
    *(
        Route(name, "POST", nothing, FOUNDERS, SIGNED_IN)
        for name in ("api_second_step", "api_second_step_on")
    ),
    *(
        Route(name, "POST", nothing, SIGNED_IN)
        for name in ("api_password", "api_second_step_off", "api_recovery_codes")
    ),
]
