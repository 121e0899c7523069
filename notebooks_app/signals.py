from django.dispatch import Signal

# Sent inside the transaction that gives a question a new version, with `question` as it now stands.
question_reworded = Signal()
