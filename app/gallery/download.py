"""Fetch one file from Hugging Face, in a way that many visitors can watch at once."""

from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from threading import Thread
from typing import Any

from cnncore import InputError


class Download:
    """It runs in a thread of its own, so it goes on if the visitor who began it leaves."""

    def __init__(
        self, repository: str, revision: str, file: Path, then: Callable[[Path], None]
    ) -> None:
        self.bytes_done = 0
        self.outcome: Future[None] = Future()
        Thread(target=self._run, args=(repository, revision, file, then), daemon=True).start()

    def _run(
        self, repository: str, revision: str, file: Path, then: Callable[[Path], None]
    ) -> None:
        try:
            self._fetch(repository, revision, file)
            then(file)
            self.outcome.set_result(None)
        except InputError as error:
            self.outcome.set_exception(error)
        except Exception as error:  # the client and its HTTP library raise many kinds
            reason = error.strerror if isinstance(error, OSError) and error.errno else None
            self.outcome.set_exception(
                InputError(
                    f"{repository} could not be fetched from huggingface.co "
                    f"({reason or 'the server may be offline'}). Try again when it has a "
                    "connection; every other model works without one"
                )
            )

    def _fetch(self, repository: str, revision: str, file: Path) -> None:
        from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url
        from huggingface_hub.utils.tqdm import tqdm

        download = self

        class Counter(tqdm):
            def __init__(self, **options: Any) -> None:
                super().__init__(**options | {"disable": True})  # type: ignore[no-untyped-call]

            def update(self, n: float | None = 1) -> None:
                download.bytes_done += int(n or 0)

        # This fails at once without a connection, where the download would retry for half a minute.
        get_hf_file_metadata(hf_hub_url(repository, file.name, revision=revision), token=False)
        hf_hub_download(
            repository,
            file.name,
            revision=revision,
            local_dir=file.parent,
            token=False,
            tqdm_class=Counter,
        )
