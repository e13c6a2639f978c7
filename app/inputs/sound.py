"""Turn a recording into a spectrogram: how loud each band of pitch is, moment by moment."""

from functools import cache
from io import BytesIO

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from cnncore import InputError
from cnncore.arrays import Array, Shape

from ..apart import move_apart
from ..limits import Limit

SAMPLES = Limit(3_000_000, "samples")
SECONDS = Limit(30, "seconds")
MOST_LIGHT_SAMPLES = 500_000
RATE = 8000
"""Samples a second, as on a telephone. The network hears one second."""
FRAME = 256
"""Samples in each moment's Fourier transform."""
LOWEST_PITCH, HIGHEST_PITCH = 100, 3800
DECIBELS = 50
"""How far below the loudest cell a cell counts as silent."""
SILENCE = 1e-4


def read_sound(file: bytes) -> Array:
    """One channel, at RATE."""
    import soundfile

    try:
        with soundfile.SoundFile(BytesIO(file)) as sound:
            shorter = "cut it down to the word"
            SAMPLES.check(sound.frames * sound.channels, "the recording has", shorter)
            SECONDS.check(sound.frames // sound.samplerate, "the recording lasts", shorter)
            if sound.frames * sound.channels > MOST_LIGHT_SAMPLES:
                move_apart()
            wave, rate = sound.read(always_2d=True), sound.samplerate
    except soundfile.SoundFileError:
        raise InputError(
            "audio: the file is damaged, or is not WAV, FLAC, Ogg or MP3; save it as a WAV"
        ) from None
    if not len(wave) or not np.abs(wave).max() < 1e30:
        raise InputError("audio: the recording is empty, or holds samples that are not finite")
    return at_our_rate(wave.mean(axis=1), rate)


def at_our_rate(wave: Array, rate: int) -> Array:
    return resample(wave, max(1, round(len(wave) * RATE / rate)))


def resample(wave: Array, length: int) -> Array:
    """Keep the frequencies that fit in `length` samples, and drop the rest."""
    return np.fft.irfft(np.fft.rfft(wave), length) * (length / len(wave))


def loudest_second(wave: Array) -> Array:
    """The second that holds the most sound, with that sound in its middle and a peak of 1."""
    padded = np.pad(wave - wave.mean(), RATE)
    if np.abs(padded).max() < SILENCE:
        return np.zeros(RATE)
    energy = np.cumsum(padded**2)
    start = int(np.argmax(energy[RATE:] - energy[:-RATE])) + 1
    middle = round(np.average(np.arange(start, start + RATE), weights=padded[start:][:RATE] ** 2))
    second = padded[middle - RATE // 2 :][:RATE]
    return second / max(np.abs(second).max(), SILENCE)


def spectrogram(second: Array, shape: Shape) -> Array:
    """(bands, moments), lowest pitch first, from 0 for silence to 1 for the loudest cell."""
    bands, moments = shape
    starts = np.linspace(0, RATE - FRAME, moments).astype(int)
    frames = sliding_window_view(second, FRAME)[starts] * np.hanning(FRAME)
    power = _mel_filters(bands) @ np.abs(np.fft.rfft(frames).T) ** 2
    if not power.any():
        return np.zeros(shape, np.float32)
    decibels = 10 * np.log10(np.maximum(power / power.max(), 10 ** (-DECIBELS / 10)))
    return (1 + decibels / DECIBELS).clip(0, 1).astype(np.float32)


@cache
def _mel_filters(bands: int) -> Array:
    """(bands, frequencies): overlapping triangles that widen with pitch, as the ear's do."""
    pitches = np.log1p(np.fft.rfftfreq(FRAME, 1 / RATE) / 700)
    ends = np.log1p(np.array([LOWEST_PITCH, HIGHEST_PITCH]) / 700)
    peaks, width = np.linspace(ends[0], ends[1], bands + 2, retstep=True)
    return np.maximum(0, 1 - np.abs(pitches - peaks[1:-1, None]) / width)
