"""The routes of the lessons' experiments."""

from fastapi import APIRouter

from . import arithmetic, bicycles, convnet, detection, pictures, vision

router = APIRouter(prefix="/lessons")
for module in (arithmetic, pictures, vision, detection, bicycles, convnet):
    router.include_router(module.router)
