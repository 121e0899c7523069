"""Who may open each route, by its name. `test_access.py` holds every route to its rule."""

from enum import Enum, auto


class Rule(Enum):
    PUBLIC = auto()
    SIGNED_IN = auto()
    ANY_TEACHER = auto()
    ADMINISTRATOR = auto()
    OWNER = auto()
    ANY_STUDENT = auto()
    CLASS_MEMBER = auto()
    THAT_STUDENT = auto()


_NAMES = {
    Rule.PUBLIC: "healthz sign-in join reset-password join-class signed-out new-ticket",
    Rule.SIGNED_IN: "sign-out change-password preview-note signed-in resume ticket",
    Rule.ANY_TEACHER: """
        workspace deleted add-notebook preview-question failures download-failures settings set-wait
        upload-table set-effort model-badge import classes add-class waiting-count assign pick-questions
        scores scores-counting download-scores comparisons
        failure-list dismiss-failures restore-failures refer-failures refer-all-failures resume-referrals
        cancel-referrals training-data download-data-card
    """,
    Rule.ADMINISTRATOR: """
        teachers make-reset-link withdraw-invitation model-settings model-status stop-model-test
        welcome use-local-model keep-model retry-model model-strip
        usage usage-figures remove-teacher restore-teacher
        example-count
        trainings trainings-part training training-part cancel-training resume-training delete-training
        activate-adapter roll-back-adapter download-adapter
    """,
    Rule.OWNER: """
        notebook question-list edit-notebook delete-notebook restore-notebook add-question solve-new
        question chat edit-question question-image move-question delete-question restore-question save-note
        solve explain-question explain-formula ask stop-run resume-run execute approve reject correct-key
        run-edited explain-step keep-program keep-answer stop-explanation retry-explanation keep-explanation
        review review-part solve-all approve-selection publish-all add-part pause-batch resume-batch
        run-formula cancel-batch edit-step take-candidate failure failure-part withdraw-target
        undo-approval keep-key

        export question-numbers print share unshare copy-notebook
        import-preview import-confirm import-cancel import-image

        comparison comparison-part download-comparison pause-comparison resume-comparison cancel-comparison
        delete-comparison

        solution save-solution write-solution publish-solution withdraw-solution solution-history
        restore-solution solution-workbook variants variant-samples

        class download-class edit-class archive-class restore-class show-code renew-code set-joining
        class-students slips roster import-roster class-inbox transcripts class-own-questions
        student slip rename-student reset-student remove-student restore-student delete-student
        assignment download-results edit-assignment open-solutions close-solutions delete-assignment
        restore-assignment assigned-question correct-assigned-key accept-value mark-again assigned-image
        work override-mark resolve-report let-in turn-away
    """,
    Rule.ANY_STUDENT: "study study-assignments joined",
    Rule.CLASS_MEMBER: """
        study-question study-image study-save-note study-practise study-own-questions study-own-list
        study-ask-own
    """,
    Rule.THAT_STUDENT: """
        study-practice study-sheet study-chat study-read study-answer study-hint study-step study-ask-step
        study-ask study-report study-ask-again study-stop study-report-reply study-own-again
    """,
}
RULES = {name: rule for rule, names in _NAMES.items() for name in names.split()}

# By path. A socket carries no more than its user's own updates: `test_sockets.py` holds it to that.
SOCKET_RULES = {"live/": Rule.SIGNED_IN}
