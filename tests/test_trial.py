import sys

from mnl_lib.ui.trial import Endless, trial


def swallows():
    while True:
        try:  # noqa: SIM105
            int("seven")
        except ValueError:
            pass


def test_a_stopped_loop_leaves_no_error_behind_to_be_shown_with_later_ones():
    for _ in range(30):
        assert isinstance(trial(swallows, seconds=0.02).error, Endless)
        assert sys.exception() is None
