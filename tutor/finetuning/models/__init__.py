from tutor.finetuning.models.failure import Failure

__all__ = ["Failure"]
