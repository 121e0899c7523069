from tutor.finetuning.models.failure import Failure
from tutor.finetuning.models.referral import Referral
from tutor.finetuning.models.training import AutomaticTraining, ExampleCount, Training, TrainingTrial

__all__ = ["AutomaticTraining", "ExampleCount", "Failure", "Referral", "Training", "TrainingTrial"]
