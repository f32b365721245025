"""Rates and tests of chance, against values from textbooks' formulas."""

import pytest

from scoring.statistics import Tally, interval, pass_every_time, sign_test


def test_single_runs_get_about_the_wilson_interval():
    assert interval([Tally(1, 1)] * 10) == pytest.approx((0.7225, 1), abs=1e-4)
    assert interval([Tally(1, 1)] * 8 + [Tally(0, 1)] * 2) == pytest.approx(
        (0.4902, 0.9433), abs=1e-4
    )


def test_repeats_that_always_agree_do_not_narrow_the_interval():
    once, often = ([Tally(k, k)] * 8 + [Tally(0, k)] * 2 for k in (1, 50))
    assert interval(often) == pytest.approx(interval(once))


def test_nothing_measured_has_no_rate():
    assert interval([Tally()]) is None


def test_pass_k_is_the_chance_that_k_runs_all_pass():
    assert pass_every_time([Tally(2, 4), Tally(4, 4), Tally(1, 1)], 2) == pytest.approx(
        (1 / 6 + 1) / 2
    )


@pytest.mark.parametrize(
    ("better", "worse", "p"), [(6, 0, 1 / 32), (1, 9, 22 / 1024), (3, 3, 1), (0, 0, 1)]
)
def test_the_sign_test_is_exact(better, worse, p):
    assert sign_test(better, worse) == pytest.approx(p)
