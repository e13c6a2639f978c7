"""The two lectures and their lessons, in the order of the slides."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Lesson:
    name: str
    """Its address under /lessons, its template and its module."""
    title: str
    summary: str


@dataclass(frozen=True)
class Lecture:
    title: str
    lecturer: str
    course: str
    lessons: tuple[Lesson, ...]


YE = Lecture(
    "Convolutional Neural Networks",
    "Nan Ye",
    "The University of Queensland",
    (
        Lesson(
            "cortex",
            "From cortex to LeNet",
            "Cells that like edges, a network that organises itself, and one that is taught.",
        ),
        Lesson(
            "correlation",
            "Convolution or correlation?",
            "One flips the filter before it slides, and networks use the other.",
        ),
        Lesson(
            "sliding-filter",
            "The sliding filter",
            "Stride, padding, dilation and bias, with every product on show.",
        ),
        Lesson(
            "sparse-mlp",
            "A convolution is a sparse, shared MLP",
            "The same layer as a matrix and as neurons, and what it saves.",
        ),
        Lesson(
            "channels",
            "Channels, filters, dimensions",
            "Colour in, many maps out, and windows that slide along one axis or three.",
        ),
        Lesson(
            "pooling",
            "Pooling and invariance",
            "Keep one number from each window, and measure what that buys.",
        ),
    ),
)
HASEGAWA_JOHNSON = Lecture(
    "ConvNets",
    "Mark Hasegawa-Johnson",
    "ECE 417 lecture 18, University of Illinois, 2018",
    (
        Lesson(
            "matched-filter",
            "The matched filter",
            "The best way to find a known signal in noise, and a network that finds it out.",
        ),
        Lesson(
            "features",
            "Why learn features?",
            "A hand-made bicycle finder works, until the bicycles change.",
        ),
        Lesson(
            "convnet",
            "A ConvNet by hand",
            "From pixels to a loss, in a network small enough to show every number.",
        ),
        Lesson(
            "backprop",
            "Pooled back-propagation",
            "The same network backwards, from the error to a better filter.",
        ),
    ),
)
LECTURES = (YE, HASEGAWA_JOHNSON)
LESSONS = {lesson.name: lesson for lecture in LECTURES for lesson in lecture.lessons}
