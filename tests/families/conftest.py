from tests.evaluation.conftest import model_server  # noqa: F401
