"""Small data sets in the forms that the gallery's models take."""

from io import BytesIO
from zipfile import ZipFile

import numpy as np


def as_npz(**arrays):
    file = BytesIO()
    np.savez(file, **arrays)
    return file.getvalue()


def as_class_folders(folder):
    file = BytesIO()
    with ZipFile(file, "w") as archive:
        for sample in folder.iterdir():
            for copy in range(2):
                archive.write(sample, f"{sample.stem}/{copy}{sample.suffix}")
    return file.getvalue()


SENTENCES = as_npz(x_train=["so bad", "so good"] * 4, y_train=[0, 1] * 4)
