"""Define the state that a client keeps in memory for its n8n instance."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import cast

from n8nwright.common.json_values import JsonObject


@dataclass
class ClientCache:
    """The values that the REST modules have fetched, and the state objects of the services."""

    # The expiry times are `time.monotonic` values.
    version: str | None = None
    version_expires_at: float = 0.0
    webhook_base_url: str | None = None
    webhook_base_url_expires_at: float = 0.0
    personal_project: JsonObject | None = None
    api_key_scopes: set[str] = field(default_factory=set)
    project_id_by_table_id: dict[str, str] = field(default_factory=dict)
    # The predicted ID of the next execution, or 0 if there is no prediction.
    next_execution_id: int = 0
    # A lower bound of the number of published workflows. It selects between requests, and never decides a result.
    min_published_count: int = 0
    _state_by_type: dict[type, object] = field(default_factory=dict)

    def get_state[State](self, state_type: type[State], create_state: Callable[[], State] | None = None) -> State:
        """Return this client's one instance of `state_type`, built on first use by `create_state` or the type itself.

        A service keeps its state here without this layer importing its type.
        """
        if state_type not in self._state_by_type:
            self._state_by_type[state_type] = (create_state or state_type)()
        return cast(State, self._state_by_type[state_type])
