"""The child process that downloads a built-in model. Being a process, it can be stopped at any moment."""

import sys
from typing import Any

lazy from huggingface_hub import constants, snapshot_download
lazy from huggingface_hub.errors import DryRunError
lazy from tqdm import tqdm

from lab.models.builtin import FILE_PATTERNS
from lab.models.child import join_parent


def main(job: str, hub_id: str) -> None:
    _, send = join_parent()
    # Behind a mirror this is often set to years, which overflows the HTTP client's timer.
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, 3600)

    class Progress(tqdm):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            options.pop("name", None)
            super().__init__(*arguments, **options | {"disable": False})

        def display(self, *_: Any, **__: Any) -> None:
            if self.unit == "B":
                send({"done": min(size, cached + int(self.n)), "total": size})

    try:
        files = snapshot_download(hub_id, allow_patterns=FILE_PATTERNS, dry_run=True)
        if not any(file.filename.endswith(".safetensors") for file in files):
            raise ValueError("it has no safetensors weights")
        size = sum(file.file_size or 0 for file in files)
        cached = sum(file.file_size or 0 for file in files if not file.will_download)
        if job == "download":
            snapshot_download(hub_id, allow_patterns=FILE_PATTERNS, tqdm_class=Progress)
            send({"done": size, "total": size})
        send({"size": size})
    except DryRunError:
        send({"error": "Hugging Face cannot be reached, or has no such public model"})
    except Exception as error:
        send({"error": str(error).strip().partition("\n")[0][:300] or type(error).__name__})


if __name__ == "__main__":
    main(*sys.argv[1:])
