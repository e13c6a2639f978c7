"""The routes that the gallery's models need."""

from .routing import api_router

router = api_router("Gallery")
