"""Peers are installed apart from the project, in the system's temporary folder, by the first run."""

import subprocess
import tempfile
import venv
from collections.abc import Sequence
from functools import cache
from pathlib import Path

PEERS = Path(__file__).parent
FFMPEG = "imageio-ffmpeg==0.6.0"


def peer_python(name: str, *installs: Sequence[str]) -> Path:
    """The interpreter of an environment where `pip install` has run with each list of arguments."""
    folder = Path(tempfile.gettempdir(), f"storyreel-peer-{name}")
    python, record = folder / "bin" / "python", folder / "installed"
    if not record.exists() or record.read_text() != repr(installs):
        venv.create(folder, clear=True, with_pip=True)
        for arguments in installs:
            subprocess.run([python, "-m", "pip", "install", "--quiet", *arguments], check=True)
        record.write_text(repr(installs))
    return python


@cache
def peer_ffmpeg() -> Path:
    python = peer_python("ffmpeg", [FFMPEG])
    script = "import imageio_ffmpeg; print(imageio_ffmpeg.get_ffmpeg_exe())"
    return Path(subprocess.check_output([python, "-c", script], text=True).strip())
