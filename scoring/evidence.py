"""What the prover found: the key, the attempts that it graded, and each proof."""

from dataclasses import dataclass
from enum import StrEnum

from scoring.sheet import Sheet, Verdict
from world.calls import Call
from world.values import Json


class ProofName(StrEnum):
    STABLE_KEY = "The key is stable, and the request does not give it away"
    REFERENCE = "The reference passes"
    IDLE = "Doing nothing fails, and so does claiming to be done"
    NEAR_MISS = "The near miss fails"
    MUTANTS = "Every mutant fails"
    VARIANTS = "Every harmless variant passes"
    COMPUTED_KEY = "The key follows the records"


_BROKEN = {
    ProofName.STABLE_KEY: "Its key is not sound.",
    ProofName.REFERENCE: "Its reference, which stands for a right agent, does not pass.",
    ProofName.IDLE: "It does not fail an agent that does nothing.",
    ProofName.NEAR_MISS: "Its near miss, which stands for a plausible mistake, does not fail.",
    ProofName.MUTANTS: "It does not fail every wrong attempt.",
    ProofName.VARIANTS: "It does not pass every harmless variant of the right attempt.",
    ProofName.COMPUTED_KEY: "Its key does not follow the records.",
}


@dataclass(frozen=True)
class Attempt:
    calls: tuple[Call, ...] = ()
    answer: Json = None


@dataclass(frozen=True)
class Graded:
    attempt: Attempt
    sheet: Sheet


@dataclass(frozen=True)
class Trial:
    """One made-up attempt, and what the check said of it."""

    name: str
    verdict: Verdict
    held: bool
    reason: str


@dataclass(frozen=True)
class Proof:
    name: ProofName
    held: bool
    detail: str
    trials: tuple[Trial, ...] = ()


@dataclass(frozen=True)
class Evidence:
    proofs: tuple[Proof, ...]
    """Those that could be tried: without a key or a passing reference, the rest cannot."""
    list_key: str = ""
    key: Json = None
    expected: str = ""
    """The draft's expected outcome, filled in from the key."""
    left_open: tuple[str, ...] = ()
    """A sentence for each optional item and each allowed write."""
    reference: Graded | None = None
    near_miss: Graded | None = None

    @property
    def held(self) -> bool:
        return len(self.proofs) == len(ProofName) and all(proof.held for proof in self.proofs)

    @property
    def objections(self) -> str:
        """What a writer has to repair, a line for each proof that did not hold."""
        return "\n".join(f"{_BROKEN[p.name]} {p.detail}" for p in self.proofs if not p.held)
