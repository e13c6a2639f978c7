"""Inputs to try on models whose data sets do not ship with convscope."""

from base64 import b64encode
from dataclasses import dataclass
from pathlib import Path

from ..pages import STATIC

FOLDER = Path(__file__).parents[1] / "data" / "models" / "samples"
MEDIA_TYPES = {".png": "image/png", ".jpg": "image/jpeg", ".wav": "audio/wav"}


@dataclass(frozen=True)
class SampleSet:
    path: Path
    """A folder of files, or a text file with a sentence on each line."""
    origin: str
    first: str = ""

    def samples(self) -> list[dict[str, object]]:
        """Each has a `name`, and a `source` with the field that a trace takes."""
        if self.path.is_file():
            lines = self.path.read_text(encoding="utf-8").splitlines()
            return [{"name": line, "source": {"text": line}} for line in lines]
        files = (file for file in self.path.iterdir() if file.suffix in MEDIA_TYPES)
        ordered = sorted(files, key=lambda file: (file.stem != self.first, file.stem))
        return [{"name": file.stem, "source": _as_source(file)} for file in ordered]


def _as_source(file: Path) -> dict[str, str]:
    media_type = MEDIA_TYPES[file.suffix]
    data_url = f"data:{media_type};base64,{b64encode(file.read_bytes()).decode()}"
    return {media_type.partition("/")[0]: data_url}


SAMPLE_SETS = {
    "photos": SampleSet(
        STATIC / "photos", "CC0 and public-domain photos, from scikit-image.", "chelsea"
    ),
    "doodles": SampleSet(FOLDER / "doodles", "Drawn by a script.", "bicycle"),
    "flowers": SampleSet(FOLDER / "flowers", "Painted by a script. Try a photo of a real flower."),
    "spoken-digits": SampleSet(FOLDER / "spoken-digits", "A synthetic voice, from eSpeak NG."),
    "sentences": SampleSet(FOLDER / "sentences.txt", "Made up for this page."),
}
