"""Import and export models as ONNX."""

from .routing import api_router

router = api_router("Models")
