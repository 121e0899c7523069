from django.http import HttpResponse
from django_htmx.http import trigger_client_event


def done(message: str = "") -> HttpResponse:
    """An action's answer: the page shows the message, and fetches its live parts again."""
    response = HttpResponse(status=204)
    return trigger_client_event(response, "toast", {"text": message}) if message else response
