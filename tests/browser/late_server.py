"""`ncrt`, with a clock that each SIGUSR1 puts 12 hours ahead, or right again."""

import signal
import time

from ncrt_core.cli import main

ahead, real_time = 0, time.time


def toggle(*_):
    global ahead
    ahead = 12 * 3600 - ahead


signal.signal(signal.SIGUSR1, toggle)
time.time = lambda: real_time() + ahead
main()
