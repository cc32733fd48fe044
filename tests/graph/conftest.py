from tests.blueprint.conftest import reused_session

__all__ = ["reused_session"]
