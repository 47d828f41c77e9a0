import pytest


@pytest.fixture(autouse=True)
def _lenient_everywhere(lenient_deadline):
    return
