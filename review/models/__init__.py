from review.models.assignments import Assignment
from review.models.claims import Claim, Decision, Verdict
from review.models.pay import Activity, LedgerEntry, Rate, Work
from review.models.progress import Schedule
from review.models.quality import Clearance, Dispute, Flag, Gold, Sample, SampleEnding, SampleItem
