"""Replies whose clients read camelCase names."""

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel


class CamelReply(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True)
