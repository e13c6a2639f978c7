"""The pages under /lessons."""

from fastapi import APIRouter, Request, Response

from ..built_in import built_in_models
from ..pages import render
from .catalogue import LECTURES, LESSONS
from .formulas import typeset

router = APIRouter(include_in_schema=False)


@router.get("/lessons")
def contents(request: Request, missing: str = "") -> Response:
    context = {"lectures": LECTURES, "models": built_in_models(), "missing": missing[:100]}
    return render(request, "lessons/index.html", **context)


@router.get("/lessons/{name}")
def lesson(request: Request, name: str) -> Response:
    if name not in LESSONS:
        page = contents(request, missing=name)
        page.status_code = 404
        return page
    in_order = [None, *LESSONS.values(), None]
    place = in_order.index(LESSONS[name])
    return render(
        request,
        f"lessons/{name}.html",
        lesson=LESSONS[name],
        lecture=next(each for each in LECTURES if LESSONS[name] in each.lessons),
        previous=in_order[place - 1],
        following=in_order[place + 1],
        typeset=typeset,
    )
