"""Chapter 4: epochs, which isolate one item's utility from its rivals'."""

from .exercises import fair_rules, run_epoch, two_or_more
from .plot_joint import joint
from .plot_staying_put import staying_put
from .plot_timeline import timeline
