"""Ends a child process that was started in a session of its own."""

import os
import signal
import subprocess
import sys
from contextlib import suppress

_SECONDS_TO_CLEAN_UP = 1


def end_with_children(process: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
    else:
        for number in (signal.SIGTERM, signal.SIGKILL):
            with suppress(ProcessLookupError, PermissionError, subprocess.TimeoutExpired):
                os.killpg(process.pid, number)
                process.wait(_SECONDS_TO_CLEAN_UP)
    process.wait()
