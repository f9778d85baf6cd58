"""The `endoloop` command with small models. Each job's process runs this module again."""

import os
import sys
from contextlib import ExitStack

from endoloop.cli.main import main

# Else, beside other tests, a job would get a tenth of a core.
os.nice = lambda _increment: 0

if __name__ == "__main__":
    main()
elif "torch" in sys.modules:  # Not in a media worker, which never loads it.
    from tests.support.jobs import small_models

    until_the_process_ends = ExitStack()
    until_the_process_ends.enter_context(small_models())
