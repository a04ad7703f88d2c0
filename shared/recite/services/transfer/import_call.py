"""One call of an import."""

import time
from dataclasses import dataclass, field

from recite.api.transfer.records import Imported
from recite.domain.access import Caller
from recite.services.runtime import Runtime

# Leaves time to finish the work in hand inside API Gateway's 30 seconds.
CALL_SECONDS = 8


@dataclass(frozen=True)
class ImportCall:
    runtime: Runtime
    caller: Caller
    exporter: str | None
    started: float = field(default_factory=time.monotonic)

    @property
    def out_of_time(self) -> bool:
        return time.monotonic() - self.started > CALL_SECONDS

    def agent(self, name: str) -> str:
        """What an agent of the file is called here."""
        return self.caller.agent if name == self.exporter else name

    def tally(self, done: int, **counts: int) -> Imported:
        return Imported.model_validate({"agent": self.caller.agent, "done": done} | counts)
