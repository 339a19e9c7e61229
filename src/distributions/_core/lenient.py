"""R's rule for bad parameters: NaN for those elements and one warning, not an error."""

from typing import Any, cast

import numpy as np

from distributions._core.domains import ParameterError
from distributions._core.inputs import Size, as_real, common_shape, masked_like, warn
from distributions._core.law import Law
from distributions._core.streams import Seed
from distributions._numeric.elementary import Real


def lenient[AnyLaw: Law](family: type[AnyLaw], *args: Any, **keywords: Any) -> AnyLaw:
    """`family(*args, **keywords)` for one call of pdf, cdf, ppf or rvs by an R function."""
    law = object.__new__(family)
    law.__dict__["_is_temporary"] = True
    try:
        family.__init__(law, *args, **keywords)
    except ParameterError:
        return cast(AnyLaw, _PartlyValid(law))
    return law


class _PartlyValid[AnyLaw: Law]:
    """Stands in for a law whose parameters failed their check."""

    def __init__(self, unchecked: AnyLaw) -> None:
        self._law = unchecked

    def pdf(self, x: Any, **flags: bool) -> Real:
        return self._call("pdf", x, flags)

    def cdf(self, q: Any, **flags: bool) -> Real:
        return self._call("cdf", q, flags)

    def ppf(self, p: Any, **flags: bool) -> Real:
        return self._call("ppf", p, flags)

    def rvs(self, size: Size, *, rng: Seed) -> Real:
        result = np.full(self._law._draw_shape(size), np.nan)
        valid, law = self._valid_part(np.ones(result.shape, bool))
        if law is not None:
            result[valid] = law.rvs(int(valid.sum()), rng=rng)
        return result if result.ndim else float(result)

    def _call(self, method: str, given: Any, flags: dict[str, bool]) -> Real:
        x = as_real(given, "the first argument")
        shapes = {"the first argument": np.shape(x), "the parameters' array": self._law._shape}
        x = np.broadcast_to(x, common_shape(**shapes))
        result = np.full(x.shape, np.nan)
        valid, law = self._valid_part(x == x)
        if law is not None:
            result[valid] = getattr(law, method)(x[valid], **flags)
        return masked_like(given, result) if result.ndim else float(result)

    def _valid_part(self, wanted: Any) -> tuple[Any, AnyLaw | None]:
        """Warn about the wanted elements that are invalid, and make a law of the others."""
        values = self._law._values
        for value in values.values():
            wanted = wanted & (value == value)
        valid, complaints = wanted, []
        for holds, complaint in self._law._rules():
            offending = valid & np.logical_not(holds)
            if offending.any():
                complaints.append(complaint(offending))
                valid = valid & holds
        if complaints:
            warn("NaN produced: " + "; ".join(complaints))
        if not valid.any():
            return valid, None
        kept = {name: np.broadcast_to(value, valid.shape)[valid] for name, value in values.items()}
        return valid, type(self._law)(**kept)
