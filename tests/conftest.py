"""A suite started in the background inherits an ignored Ctrl-C; the tests of interruption need it back."""

import signal

signal.signal(signal.SIGINT, signal.default_int_handler)
