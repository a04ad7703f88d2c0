"""Recite inside agent frameworks. Each framework's module needs the extra of the same name."""

from recite_client.adapters.memory import AgentMemory

__all__ = ["AgentMemory"]
