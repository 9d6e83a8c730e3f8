"""Settings for the processes that run the tests."""

import signal

from reproduce.tools.pool import collect_garbage_seldom

collect_garbage_seldom()
# A suite started in the background inherits an ignored Ctrl-C, and the tests of interruption need it back.
signal.signal(signal.SIGINT, signal.default_int_handler)
