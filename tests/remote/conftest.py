from tests.scripted_server import scripted_server  # noqa: F401
