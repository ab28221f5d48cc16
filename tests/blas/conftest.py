import pytest
from blas.routines import Blas


@pytest.fixture
def blas(device):
    return Blas(device)


@pytest.fixture
def blas_each_isa(each_isa):
    return Blas(each_isa)
