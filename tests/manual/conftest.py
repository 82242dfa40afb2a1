from unity.conftest import compiled, library, once  # noqa: F401
