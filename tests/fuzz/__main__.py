"""Check many configurations, or show and replay one. Run it from the folder tests/."""

import argparse
import gc
import sys
import time
import traceback
from multiprocessing import Pool

from .configurations import Configuration


def attempt(seed):
    """The CPU seconds, and a line about the failure if there is one."""
    start, failure = time.process_time(), ""
    try:
        Configuration(seed).check()
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        failure = f"seed {seed}: {error!r:.200} in {place.name}"
    return time.process_time() - start, failure


def main():
    parser = argparse.ArgumentParser(prog="python -m fuzz", description=__doc__)
    parser.add_argument("--count", type=int, default=5000, help="of configurations (default: %(default)s)")
    parser.add_argument("--first", type=int, default=0, help="seed (default: %(default)s)")
    parser.add_argument("--jobs", type=int, help="processes (default: one a core)")
    parser.add_argument("--replay", type=int, metavar="SEED", help="print one configuration, and check it")
    args = parser.parse_args()
    if args.replay is not None:
        configuration = Configuration(args.replay)
        try:
            return configuration.check()
        finally:
            print(configuration)
    seconds = failures = 0
    with Pool(args.jobs, gc.set_threshold, [100_000]) as pool:
        for taken, failure in pool.imap_unordered(attempt, range(args.first, args.first + args.count)):
            seconds, failures = seconds + taken, failures + bool(failure)
            if failure:
                print(failure, flush=True)
    print(f"{args.count:,} configurations, {failures:,} failures, {seconds:,.0f} CPU seconds")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
