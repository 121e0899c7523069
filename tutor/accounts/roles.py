"""Who a view is for. One with no mark is for teachers alone; `middleware.SignInRequired` enforces it."""

from collections.abc import Callable
from enum import Flag, auto
from typing import TypeVar

from django.http import HttpResponseBase

View = TypeVar("View", bound=Callable[..., HttpResponseBase])


class Role(Flag):
    TEACHER = auto()
    STUDENT = auto()


def for_students(view: View) -> View:
    """Teachers are refused."""
    vars(view)["roles"] = Role.STUDENT
    return view


def for_teachers_and_students(view: View) -> View:
    vars(view)["roles"] = Role.TEACHER | Role.STUDENT
    return view


def roles_of(view: Callable[..., HttpResponseBase]) -> Role:
    return getattr(view, "roles", Role.TEACHER)
