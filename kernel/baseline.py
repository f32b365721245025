"""The pooled pass rate that each model profile has reached, and holding a new one against it."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

SHIPPED = Path(__file__).resolve().parent.parent / "baselines" / "cpu-inference.json"
TOLERANCE = 0.2  # processors round differently, which can change a small model's choice
_ANEW = "Record a new one with --write-baseline."


class Measurement(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    weights_sha256: str
    scenarios_sha256: str
    seed: int
    passed: int = Field(ge=0)
    scored: int = Field(ge=1)
    tolerance: float = Field(default=TOLERANCE, ge=0, lt=1)

    @property
    def rate(self) -> float:
        return self.passed / self.scored


class Baselines(BaseModel):
    version: Literal[1] = 1
    profiles: dict[str, Measurement] = {}


def shortfall(file: Path, profile: str, found: Measurement) -> str | None:
    """Why the gate is missed, if it is."""
    kept = _read(file).profiles.get(profile)
    if kept is None:
        return f"{file} has no baseline for the profile {profile}. {_ANEW}"
    for what, same in (
        ("other weights", kept.weights_sha256 == found.weights_sha256),
        ("other scenarios", kept.scenarios_sha256 == found.scenarios_sha256),
        (f"the seed {kept.seed}", kept.seed == found.seed),
    ):
        if not same:
            return f"The baseline for {profile} is stale: it was recorded with {what}. {_ANEW}"
    if not found.passed or round(found.rate - kept.rate + kept.tolerance, 9) < 0:
        return (
            f"{found.passed} of {found.scored} passed, and the baseline is {kept.passed} of "
            f"{kept.scored}, with a tolerance of {kept.tolerance:.0%}."
        )
    return None


def record(file: Path, profile: str, found: Measurement) -> None:
    """The other profiles stay, and so does this one's tolerance."""
    kept = _read(file).profiles
    new = found.model_copy(update={"tolerance": kept.get(profile, found).tolerance})
    file.write_text(Baselines(profiles={**kept, profile: new}).model_dump_json(indent=2) + "\n")


def _read(file: Path) -> Baselines:
    """A file that cannot be understood is as good as none."""
    try:
        return Baselines.model_validate_json(file.read_bytes())
    except (FileNotFoundError, ValidationError):
        return Baselines()
