from dataclasses import dataclass

from django.db import models


class Image(models.Model):
    """A checked picture, named by its SHA-256 and never changed, so that copies and versions share it."""

    digest = models.CharField(max_length=64, primary_key=True)
    content_type = models.CharField(max_length=20)
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()
    data = models.BinaryField()

    def __str__(self) -> str:
        return self.digest


@dataclass(frozen=True)
class Figure:
    """An image as one question uses it."""

    digest: str
    description: str = ""
