"""How far each country has come. Pilot and gold items are left out of every count."""

from review.progress.counts import BAR_STATES, TABLE_STATES, Progress, progress
