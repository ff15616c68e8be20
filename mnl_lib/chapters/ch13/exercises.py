"""Chapter 13's exercise checks."""

from ...ui import Number, OneOf
from .plot_last_epoch import head_start

safe_to_say = OneOf(
    {"A", "D"},
    "Both speak of a sample size that is fixed before any customer comes.",
    {
        "ABD": "B conditions on N. The seller chose N by looking at these same counts.",
        "ACD": "C divides by a random N, which depends on the counts. See X3.",
        "A": "A is one of them. If (∗∗) holds for every m, does it hold for m = N?",
        "D": "D is one of them. Does any other fix the sample size in advance?",
    },
)

last_length = Number(
    4 + head_start(3, 3),
    "From customer 3 on it lasts 4 customers on average, and it has a head start of 3/4 + 9/16.",
    {
        4: "That is an ordinary epoch. Customers 1 and 2 may belong to this one as well.",
        7: "That is the limit 1 + 2U. Here only two customers come before customer T.",
        4.75: "Customer 1 belongs to it too, if customers 1 and 2 both buy.",
        5.5: "Customer 1 belongs to it only if customers 1 and 2 both buy.",
    },
)

bad_event = Number(
    0.6,
    "T cancels, and K ≤ n keeps the cost at 2 or less for every market.",
    {
        2: "That is the bound for every K ≤ n. Put in this K and n.",
        0.2: "Off G an epoch can cost K, not just 1.",
        3: "That uses the chance 1/T. C9 gives the smaller 2/(nT).",
    },
)
