"""Each is sent inside the transaction that makes the change, with the `question`."""

from django.dispatch import Signal

# Its solution was drafted, restored, published or withdrawn, or its variants were set.
solution_changed = Signal()
# What students get has changed: a version was published or withdrawn, or variants were set.
publication_changed = Signal()
