"""What a tool is, and how it is described to a client."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar, get_type_hints

import mcp.types
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, TypeAdapter, ValidationError
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core.core_schema import NullableSchema, WithDefaultSchema

from recite.domain.access import Caller
from recite.services.runtime import Runtime
from recite.web.description import standalone
from recite_functions.mcp.glossary import ARGUMENTS

Run = Callable[[Runtime, Caller, Any], BaseModel]
R = TypeVar("R", bound=Callable[..., BaseModel | str])
M = TypeVar("M", bound=BaseModel)


@dataclass(frozen=True)
class Tool(Generic[R]):
    """`run` gives the tool its name, its description and, by its annotations, both schemas. Plain text has none."""

    run: R
    title: str
    read_only: bool = False
    destructive: bool = False
    idempotent: bool = True
    open_world: bool = False

    @property
    def name(self) -> str:
        return self.run.__name__

    @cached_property
    def arguments(self) -> type[BaseModel]:
        model: type[BaseModel] = get_type_hints(self.run)["asked"]
        return model

    def describe(self) -> mcp.types.Tool:
        return mcp.types.Tool(
            name=self.name,
            title=self.title,
            description=" ".join((inspect.getdoc(self.run) or "").split()),
            input_schema=self._input_schema(),
            output_schema=self._output_schema(),
            annotations=mcp.types.ToolAnnotations(
                read_only_hint=self.read_only,
                destructive_hint=self.destructive,
                idempotent_hint=self.idempotent,
                open_world_hint=self.open_world,
            ),
        )

    def _output_schema(self) -> dict[str, Any] | None:
        reply = get_type_hints(self.run)["return"]
        if reply is str:
            return None
        # A union of replies names no type, and the protocol wants one.
        return {"type": "object"} | TypeAdapter(reply).json_schema(mode="serialization", schema_generator=_Untitled)

    def _input_schema(self) -> dict[str, Any]:
        """With no references, which several model providers refuse."""
        generated = self.arguments.model_json_schema(schema_generator=_ForModels)
        definitions = generated.pop("$defs", {})
        schema: dict[str, Any] = standalone(generated, definitions)
        schema.pop("description", None)
        for name, field in schema["properties"].items():
            field["description"] = field.get("description") or ARGUMENTS[name]
        return schema


def checked(model: type[M], arguments: dict[str, Any]) -> M:
    """Fails as a REST body does. A `ValidationError` from anywhere else is Recite's fault, and not the caller's."""
    try:
        return model.model_validate(arguments)
    except ValidationError as error:
        issues = [each | {"loc": ("arguments", *each["loc"])} for each in error.errors()]
        raise RequestValidationError(issues) from None


def body_of(model: type[M], asked: M) -> M:
    """The REST body alone. Retries are known by a hash of it, so a retry may come by either way."""
    return model.model_construct(**{name: getattr(asked, name) for name in model.model_fields})


class _Untitled(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


class _ForModels(_Untitled):
    """Null only means that an argument is left out, so it is shown neither as a type nor as a default."""

    def default_schema(self, schema: WithDefaultSchema) -> JsonSchemaValue:
        return {name: value for name, value in super().default_schema(schema).items() if value is not None}

    def nullable_schema(self, schema: NullableSchema) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])
