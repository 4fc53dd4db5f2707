"""The `schemalint` program."""

import gc


def run() -> None:
    # A run builds millions of objects and almost no cycles, so the collector would only cost time.
    gc.set_threshold(1_000_000)
    from schemalint.cli import main

    try:
        main(prog_name="schemalint")
    finally:
        gc.freeze()


if __name__ == "__main__":
    run()
