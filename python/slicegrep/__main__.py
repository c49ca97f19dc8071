"""`python -m slicegrep`: the command, run from the module so that no script has to be found."""

import signal
import sys

from ._native import run_command

if __name__ == "__main__":
    # Python's own handler would wait for the command to return.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(run_command(["slicegrep", *sys.argv[1:]]))
