import pytest

from shop import order


def test_takes_from_stock() -> None:
    assert order(2, 5) == 3


def test_refuses_zero() -> None:
    with pytest.raises(ValueError):
        order(0, 5)


def test_refuses_too_many() -> None:
    with pytest.raises(ValueError):
        order(6, 5)
