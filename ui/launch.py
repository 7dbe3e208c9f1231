"""The `sametable` command. Qt is imported only when the window is wanted."""

import ctypes
import os
import signal
import sys
from pathlib import Path

from lab.errors import UserError
lazy from ui.app import run

WITHOUT_WINDOW = "To play a session with no window, use: sametable run DESIGN"
# What Qt loads on Linux and does not bring with it, with the Debian package of each.
LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libxkbcommon.so.0": "libxkbcommon0",
}
X11_LIBRARIES = {
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def main() -> None:
    try:
        import lab.cli

        lab.cli.main(open_window=open_window)
    except KeyboardInterrupt:  # before a command could take it
        sys.exit(128 + signal.SIGINT)


def open_window(lab_file: Path, endpoints_file: Path) -> None:
    if sys.platform == "linux":
        _check_desktop()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # until the window has something to clean up
    run(lab_file, endpoints_file)


def _check_desktop() -> None:
    """Qt aborts the process when it cannot open a window, so look first."""
    platform = os.environ.get("QT_QPA_PLATFORM") or ("wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb")
    if platform == "xcb" and not os.environ.get("DISPLAY"):
        raise UserError(f"There is no display to open the window on. {WITHOUT_WINDOW}")
    needed = LIBRARIES | X11_LIBRARIES if platform == "xcb" else LIBRARIES
    if missing := [package for library, package in needed.items() if not _loads(library)]:
        raise UserError(
            "The window needs system libraries that are missing. On Debian or Ubuntu, install them with: "
            f"sudo apt install {' '.join(missing)}\n{WITHOUT_WINDOW}"
        )


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
