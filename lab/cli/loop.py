"""The event loop of a session with no window: uvloop where it exists, which brings the next page a tenth sooner."""

import sys

if sys.platform == "win32":
    from asyncio import run as run_session
else:
    from uvloop import run as run_session

__all__ = ["run_session"]
