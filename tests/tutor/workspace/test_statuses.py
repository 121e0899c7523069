from progressive.loop import Status
from progressive.program.execution import ErrorKind, Finding, FindingKind
from tutor.workspace.statuses import FAULTS, STANDINGS


def test_every_status_and_fault_has_a_teachers_words():
    failed_checks = {kind for kind in FindingKind if Finding(kind, "").goes_to_model}
    assert {*ErrorKind, *failed_checks} <= set(FAULTS)
    assert set(Status) <= set(STANDINGS)
