from dataclasses import replace

from progressive.marking import Form, MarkingSettings, propose_rounding


def with_asked_rounding(settings: MarkingSettings, question: str) -> MarkingSettings:
    """Add the rounding that the question's text asks for, unless the settings have their own say on it."""
    if settings.rounds or settings.required_form is Form.EXACT:
        return settings
    asked = propose_rounding(question)
    return replace(
        settings, decimal_places=asked.decimal_places, significant_figures=asked.significant_figures
    )
