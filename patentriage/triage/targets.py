"""What a classifier can be trained to tell apart, and how its score is put into words."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Target:
    name: str
    favourable: str  # the label of a low risk
    adverse: str
    favourable_group: str  # the applications that carry that label, in a word or two
    adverse_group: str
    low: str  # what a low risk means
    high: str
    measures: str


TARGETS = {
    target.name: target
    for target in [
        Target(
            "rejected_103",
            "GRANTED",
            "REJECTED_103",
            "granted",
            "§103-rejected",
            "resembles applications granted without a §103 rejection, "
            "more than those abandoned after one",
            "resembles applications abandoned after a §103 rejection, "
            "more than those granted without one",
            "resemblance to applications abandoned after a §103 rejection",
        ),
        Target(
            "any_103",
            "NO_103",
            "REJECTED_103",
            "never §103-rejected",
            "§103-rejected",
            "resembles applications that drew no §103 rejection",
            "resembles applications that drew a §103 rejection",
            "resemblance to applications that drew a §103 rejection",
        ),
        Target(
            "not_granted",
            "GRANTED",
            "NOT_GRANTED",
            "granted",
            "abandoned",
            "resembles applications that were granted",
            "resembles applications that were abandoned, on any ground",
            "resemblance to abandoned applications, a weak proxy for §103",
        ),
    ]
}
