"""Values as a student reads them."""

import math
import re
from decimal import ROUND_HALF_UP, Decimal, localcontext

from labs.formulas.values import Value, kind_of

FORMAT = re.compile(r"\+?,?(d|(\.\d{1,2})?[f%e])?")
UNDEFINED = "undefined"


def checked_format(spec: str) -> str:
    if not FORMAT.fullmatch(spec):
        raise ValueError(f"`{spec}` is not a number format. Try .2f, .1% or ,d.")
    return spec


def display(value: Value, spec: str = "", *, trim: bool = True) -> str:
    """With no format, a whole number shows whole, and any other with three decimals or three significant digits."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str):
        return value
    if not isinstance(value, float):
        raise ValueError(f"This is {kind_of(value)}, but only one number or text can be shown here.")
    if math.isnan(value):
        return UNDEFINED
    # Fifteen digits drop binary noise, so that a half rounds up as it does by hand.
    exact = Decimal(f"{value:.15g}")
    with localcontext(rounding=ROUND_HALF_UP):
        if spec.endswith("e") and not exact:
            # Decimal gives zero an exponent of its own choosing.
            return "0"
        if spec:
            text = format(exact, spec.replace("d", ".0f") if spec[-1] in "df%e" else f"{spec}f")
        elif exact == exact.to_integral_value():
            text = f"{exact:,.0f}"
        else:
            text = f"{exact:,.{min(2 - exact.adjusted(), 12) if exact.adjusted() < -2 else 3}f}"
            text = text.rstrip("0").rstrip(".") if trim else text
    return text.removeprefix("-") if not text.strip("-0.%") else text.replace("-", "−", 1)
