"""The name under which some years of the course gave out the `Backgammon` module."""

import sys

import Backgammon

sys.modules[__name__] = Backgammon
