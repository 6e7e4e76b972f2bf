"""The `fluency-desktop` command."""

import multiprocessing
import sys


def main() -> None:
    # The analysis process of a frozen app starts here too, and must branch off before Qt loads.
    multiprocessing.freeze_support()
    from fluency_desktop.ui.shell.startup import run

    sys.exit(run(sys.argv))


if __name__ == "__main__":
    main()
