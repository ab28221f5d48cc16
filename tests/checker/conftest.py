import pytest
from support.device import Device


@pytest.fixture
def checked(fresh):
    """Device 0 with the checker on."""
    return Device(fresh, CHECK=1)
