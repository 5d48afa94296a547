"""`python -m jevhost` is the `jevhost` command."""

import os
import sys

from ._engine import find_binary

if __name__ == "__main__":
    binary = find_binary()
    os.execvp(binary, [binary, *sys.argv[1:]])
