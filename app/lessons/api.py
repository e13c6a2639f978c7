"""The routes of the lessons' experiments."""

from fastapi import APIRouter

router = APIRouter()
