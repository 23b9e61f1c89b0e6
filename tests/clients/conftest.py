from support.clients import clients  # noqa: F401
