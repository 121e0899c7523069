from tutor.finetuning.referral_task import AskStrongerModel
from tutor.finetuning.selectors import referrals
from tutor.jobs.registry import TASKS

TASKS[referrals.TASK] = AskStrongerModel()
