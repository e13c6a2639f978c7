"""Fixed formulas, typeset on the server as SVG in the colour of the text around them."""

from functools import cache
from xml.etree.ElementTree import tostring

from markupsafe import Markup

SIZE = 19
AXIS = -0.3 * SIZE
"""Where the middle of a line of text lies, from its baseline."""


@cache
def typeset(latex: str, words: str) -> Markup:
    """`words` is what a screen reader says."""
    # These load a font, which the other pages need not wait for.
    from ziamath.config import config
    from ziamath.zmath import Latex

    config.svg2 = False  # or every formula would define the same ids again
    config.precision = 2
    picture = Latex(latex, size=SIZE, color="currentColor").svgxml()
    # With equal room above and below the equals sign, centred text beside it lines up.
    left, top, width, height = map(float, picture.attrib["viewBox"].split())
    half = max(AXIS - top, top + height - AXIS)
    picture.set("viewBox", f"{left} {AXIS - half:.2f} {width} {2 * half:.2f}")
    picture.set("height", f"{2 * half:.2f}")
    picture.attrib |= {"class": "typeset", "role": "img", "aria-label": words}
    return Markup(tostring(picture, encoding="unicode"))
