from tutor.finetuning.models.failure import Failure
from tutor.finetuning.models.referral import Referral
from tutor.finetuning.models.training import AutomaticTraining, Training, TrainingTrial

__all__ = ["AutomaticTraining", "Failure", "Referral", "Training", "TrainingTrial"]
